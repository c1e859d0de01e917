/** @import { Context } from './jawb.d.ts' */

/** @param {Context} ctx */
export function activate(ctx) {
  ctx.registerTool('check', async ({ url, most }, run) => {
    const opened = await run.jawb.open(url);
    if (!opened.ok) throw opened.error;
    const tab = run.jawb.tab(opened.result.tab);
    const read = await tab.read({ full: true });
    if (!read.ok) throw read.error;

    const page = new URL(opened.result.url);
    const targets = [...read.result.content.matchAll(/\]\(<?([^\s)>]+)/g)].map(([, link]) =>
      URL.parse(link, page.href),
    );
    const own = targets.flatMap((target) => (target?.origin === page.origin ? target.href.split('#')[0] : []));
    const links = [...new Set(own)];
    const broken = [];
    for (const link of links.slice(0, most)) {
      const visit = await tab.open(link);
      if (visit.ok && (visit.result.status ?? 0) >= 400) broken.push({ url: link, why: `HTTP ${visit.result.status}` });
      // A link to a file is not broken, though it is no page.
      if (!visit.ok && visit.error.details.reason !== 'download') broken.push({ url: link, why: visit.error.message });
    }
    return { checked: Math.min(links.length, most), unchecked: Math.max(links.length - most, 0), broken };
  });

  // Under `jawb mcp` or `jawb extension watch`.
  ctx.registerHook('open', (step) => {
    if (step.outcome !== 'ok') console.log(`${step.url} did not open: ${step.reason}`);
  });
}
