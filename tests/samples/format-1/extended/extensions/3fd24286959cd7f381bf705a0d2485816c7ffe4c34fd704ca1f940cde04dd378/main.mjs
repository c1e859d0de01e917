export function activate(ctx) {
  ctx.registerTool('go', () => 'from the sample');
}
