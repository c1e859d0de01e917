// Draws ids on a screenshot. The page itself is not touched.

/**
 * @param {string} png In base64.
 * @param {{id: number, x: number, y: number, width: number, height: number}[]} marks
 * @param {number} scale The picture's pixels to one of the page's.
 */
export async function annotate(png, marks, scale) {
  marks = marks.map(({ id, x, y, width, height }) => ({
    id,
    x: x * scale,
    y: y * scale,
    width: width * scale,
    height: height * scale,
  }));
  const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
  const surface = new OffscreenCanvas(picture.width, picture.height);
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (surface.getContext('2d'));
  canvas.drawImage(picture, 0, 0);
  canvas.font = 'bold 11px sans-serif';
  canvas.strokeStyle = '#d6006f';
  for (const { x, y, width, height } of marks)
    canvas.strokeRect(Math.round(x) + 0.5, Math.round(y) + 0.5, Math.round(width), Math.round(height));
  for (const { id, x, y } of marks) {
    const width = canvas.measureText(String(id)).width + 4;
    const [left, top] = [Math.max(0, Math.round(x)), Math.max(0, Math.round(y) - 11)];
    canvas.fillStyle = '#d6006f';
    canvas.fillRect(left, top, width, 12);
    canvas.fillStyle = '#fff';
    canvas.fillText(String(id), left + 2, top + 10);
  }
  return new Uint8Array(await (await surface.convertToBlob()).arrayBuffer()).toBase64();
}
