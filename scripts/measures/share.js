// Words for a count out of a total.

/** @param {number} count @param {number} total Gives, for example, "1,204 of 1,210 (99.5%)". */
export function share(count, total) {
  const counts = `${count.toLocaleString('en')} of ${total.toLocaleString('en')}`;
  return total ? `${counts} (${((100 * count) / total).toFixed(1)}%)` : counts;
}
