// Tells the daemon of each form outside shadow roots as it is sent, by whatever script. A page cannot be asked anything
// once its navigation is paused, so this runs in every document from its start, in a world of its own. It stands alone.

addEventListener(
  'formdata',
  ({ target: form }) => {
    /** @type {(element: Element, name: string) => string} */
    const read = (element, name) => Element.prototype.getAttribute.call(element, name) ?? '';
    const listed = Object.getOwnPropertyDescriptor(HTMLFormElement.prototype, 'elements')?.get?.call(form);
    const elements = /** @type {HTMLInputElement[]} */ ([...listed]).filter(({ disabled }) => !disabled).slice(0, 500);
    const action = URL.parse(read(/** @type {Element} */ (form), 'action') || document.URL, document.baseURI);
    const facts = {
      action: action?.href ?? '',
      method: read(/** @type {Element} */ (form), 'method').toLowerCase() || 'get',
      names: elements.map(({ name }) => name).filter(Boolean),
      buttons: elements
        .filter(({ type }) => type === 'submit')
        .map((button) => ({
          role: 'button',
          labels: [button.textContent || button.value, read(button, 'aria-label')],
        })),
      fields: elements
        .filter(({ type }) => !/^(hidden|submit|button|fieldset)$/.test(type))
        .map((field) => ({
          kind: field.type,
          name: field.name,
          id: field.id,
          autocomplete: read(field, 'autocomplete'),
        })),
    };
    Reflect.get(globalThis, 'reportForm')(JSON.stringify(facts));
  },
  true,
);
