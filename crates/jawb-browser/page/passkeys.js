// Cancels each request for a passkey, as a person would who has none. Chromium's own dialog cannot be seen without a
// window, it swallows all input to the page, and DevTools does not report it. So this runs in the page's own world, in
// every document from its start. It stands alone, and leaves no name behind.

{
  const report = Reflect.get(globalThis, 'reportPasskey');
  Reflect.deleteProperty(globalThis, 'reportPasskey');
  const prototype = globalThis.CredentialsContainer?.prototype;
  for (const method of prototype ? /** @type {const} */ (['get', 'create']) : []) {
    prototype[method] = new Proxy(prototype[method], {
      apply(original, container, args) {
        // A conditional request opens no dialog. It only offers passkeys among a field's suggestions.
        if (!args[0]?.publicKey || args[0].mediation === 'conditional') return Reflect.apply(original, container, args);
        report?.('');
        return Promise.reject(new DOMException('The request for a passkey was canceled.', 'NotAllowedError'));
      },
    });
  }
}
