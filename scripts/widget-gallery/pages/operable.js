// Decides, without any of jawb's code, whether a person can operate a control of Chromium's accessibility tree.
//
// A person can operate a control that is not ignored and not disabled, if a part of it is drawn and reachable.
//
// - Its parts are itself and the widget around it. A checkbox, a radio button and a file input also have their labels.
// - The widget around an input is any of its three nearest ancestors that paints something, lies where the input lies,
//   and holds no other field. Libraries hide the real input there.
// - A part is drawn if it is at least 4 pixels wide and high, and neither it nor an ancestor is hidden or transparent.
// - A part is reachable if, once it is scrolled to, the pointer would land on it at one of nine points.
// - A field outside the tab order is no control if it lies in or beside an element with a field's role. It only
//   carries that element's value.
//
// The function is sent to the page as text, so it uses nothing from outside itself.

/**
 * @this {Element}
 * @returns {{operable: boolean, placeholder: string, isNative: boolean, visibleTexts: string[], html: string}}
 */
export function describeControl() {
  const control = this;
  const labels = [...(control.labels ?? [])];

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

  function isWithin(node, ancestor) {
    while (node && node !== ancestor) node = parentOf(node);
    return node === ancestor;
  }

  function elementAt(x, y) {
    let found = document.elementFromPoint(x, y);
    while (found?.shadowRoot) {
      const inner = found.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === found) break;
      found = inner;
    }
    return found;
  }

  function isDrawnAndReachable(part) {
    if (!part.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    part.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    // A box that hides its overflow can be scrolled by a script, but not by a person.
    for (let box = parentOf(part); box && box !== document.body; box = parentOf(box)) {
      const { overflowX, overflowY } = getComputedStyle(box);
      if (overflowX === 'hidden') box.scrollLeft = 0;
      if (overflowY === 'hidden') box.scrollTop = 0;
    }
    const shares = [0.5, 0.15, 0.85];
    return [...part.getClientRects()].some(({ x, y, width, height }) => {
      const lands = (across, down) => isWithin(elementAt(x + across * width, y + down * height), part);
      return width >= 4 && height >= 4 && shares.some((across) => shares.some((down) => lands(across, down)));
    });
  }

  function paints(element) {
    if (element === control || !element.checkVisibility({ opacityProperty: true })) return false;
    const style = getComputedStyle(element);
    const hasBox = style.backgroundColor !== 'rgba(0, 0, 0, 0)' || parseFloat(style.borderBottomWidth) > 0;
    return hasBox || element.matches('svg, img');
  }

  function liesAtControl(element) {
    const slack = 8;
    const outer = element.getBoundingClientRect();
    const inner = control.getBoundingClientRect();
    const overlapsAcross = inner.right >= outer.left - slack && inner.left <= outer.right + slack;
    return overlapsAcross && inner.bottom >= outer.top - slack && inner.top <= outer.bottom + slack;
  }

  const parts = [control];
  if (control.matches('[type=checkbox], [type=radio], [type=file]')) parts.push(...labels);
  if (control.matches('input, select, textarea') || control.editContext) {
    let ancestor = parentOf(control);
    for (let level = 0; level < 3 && ancestor; level++, ancestor = parentOf(ancestor)) {
      const fields = [...ancestor.querySelectorAll('input, select, textarea')];
      if (fields.some((field) => field !== control && field.checkVisibility() && !field.ariaHidden)) break;
      if (liesAtControl(ancestor) && [ancestor, ...ancestor.querySelectorAll('*')].some(paints)) parts.push(ancestor);
    }
  }

  const drawn = '[role=combobox], [role=checkbox], [role=switch], [role=radio]';
  const isTwin =
    control.matches('input[tabindex="-1"]:not([role]), select[tabindex="-1"]') &&
    Boolean(control.closest(drawn) ?? control.parentElement?.querySelector(drawn));

  return {
    operable: !isTwin && parts.some(isDrawnAndReachable),
    placeholder: control.getAttribute('placeholder') ?? '',
    isNative: control.matches('input, select'),
    visibleTexts: [control, ...labels].map((element) => element.innerText ?? ''),
    html: control.outerHTML.slice(0, 240).replace(/\s+/g, ' '),
  };
}
