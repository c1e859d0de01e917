/** What the script of site tools has, besides the page's DOM. */
declare const jawb: {
  /** Gives the code of one of the manifest's tools. What the handler returns must be JSON. */
  registerTool(name: string, handler: (input: any) => unknown): void;
  /** Aborts when the call has ended. */
  signal: AbortSignal;
};
