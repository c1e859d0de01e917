// Turns the mouse, the wheel and a finger on the picture of a tab into that tab's input.

/** @typedef {import('./live.js').InputEvent} InputEvent */

/**
 * @typedef {object} Target
 * @property {(event: InputEvent) => void} send
 * @property {() => number[]} pageSize
 * @property {() => boolean} isTaken
 * @property {HTMLElement} keyboard The field that takes the person's keys.
 */

/** A finger that moves further than this is swiping. */
const TAP_PIXELS = 8;
/** A finger that rests for this long picks up what is under it, as the mouse's button does. */
const LONG_PRESS_MS = 450;
const DOUBLE_CLICK_MS = 450;
const PIXELS_A_LINE = 40;

/** @param {MouseEvent} event */
function modifiersOf({ shiftKey, ctrlKey, altKey, metaKey }) {
  const keys = { Shift: shiftKey, Control: ctrlKey, Alt: altKey, Meta: metaKey };
  return Object.entries(keys).flatMap(([name, isDown]) => (isDown ? [name] : []));
}

/** @param {HTMLImageElement} picture @param {Target} target */
export function followPointer(picture, { send, pageSize, isTaken, keyboard }) {
  /** The last press of the mouse, for counting a double click. */
  let lastPress = { timeMs: 0, x: 0, y: 0, count: 0 };
  /** A finger of which it is not yet known whether it taps, swipes or drags. @type {PointerEvent | null} */
  let undecided = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let longPress;

  /** @param {MouseEvent} event Its place in the page. */
  function placeOf({ clientX, clientY }) {
    const { left, top, width, height } = picture.getBoundingClientRect();
    const shares = [(clientX - left) / width, (clientY - top) / height];
    return pageSize().map((side, axis) => Math.min(Math.max(shares[axis] * side, 0), side - 1));
  }

  /** @param {PointerEvent} event */
  function press(event) {
    const { timeStamp: timeMs, clientX: x, clientY: y } = event;
    const isRepeat =
      timeMs - lastPress.timeMs < DOUBLE_CLICK_MS && Math.hypot(x - lastPress.x, y - lastPress.y) < TAP_PIXELS;
    lastPress = { timeMs, x, y, count: isRepeat ? Math.min(lastPress.count + 1, 3) : 1 };
    send({ type: 'press', at: placeOf(event), count: lastPress.count, modifiers: modifiersOf(event) });
  }

  /** @param {(start: PointerEvent) => void} begin Sends what the undecided finger has turned out to do. */
  function decide(begin) {
    clearTimeout(longPress);
    if (undecided) begin(undecided);
    undecided = null;
  }

  picture.onpointerdown = (event) => {
    if (!isTaken() || !event.isPrimary || event.button !== 0) return;
    picture.setPointerCapture(event.pointerId);
    if (event.pointerType === 'touch') {
      undecided = event;
      longPress = setTimeout(decide, LONG_PRESS_MS, press);
    } else {
      keyboard.focus({ preventScroll: true });
      press(event);
    }
  };
  picture.onpointermove = (event) => {
    if (!event.isPrimary) return;
    if (undecided && Math.hypot(event.clientX - undecided.clientX, event.clientY - undecided.clientY) < TAP_PIXELS)
      return;
    decide((start) => send({ type: 'touch', at: placeOf(start) }));
    send({ type: 'move', at: placeOf(event) });
  };
  picture.onpointerup = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    decide(press);
    send({ type: 'release', at: placeOf(event) });
  };
  picture.onpointercancel = () => decide(() => {});
  // These would take the focus from the keyboard's field, or open the browser's menu for a picture.
  for (const type of ['mousedown', 'contextmenu']) {
    picture.addEventListener(type, (event) => isTaken() && event.preventDefault());
  }
  picture.onwheel = (event) => {
    if (!isTaken()) return;
    event.preventDefault();
    const unit = [1, PIXELS_A_LINE, pageSize()[1]][event.deltaMode];
    send({ type: 'wheel', at: placeOf(event), by: [event.deltaX * unit, event.deltaY * unit] });
  };
}
