// A press that comes just after the list has moved was meant for what was there before, so it answers nothing.

import { button, byId, toast } from './dom.js';

const TO_SETTLE_MS = 700;

let movedAt = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;

export function noteMove() {
  movedAt = performance.now();
  byId('approvals').classList.add('moving');
  clearTimeout(settling);
  settling = setTimeout(() => byId('approvals').classList.remove('moving'), TO_SETTLE_MS);
}

const sizes = new ResizeObserver(noteMove);

/** @param {Element[]} elements A change of their size moves whatever is below them. */
export function watchSizes(...elements) {
  for (const element of elements) sizes.observe(element);
}

/** A button that answers a hold or an agent. @param {string} label @param {() => unknown} answer */
export function answerButton(label, answer, classes = '') {
  const press = () => {
    if (performance.now() - movedAt < TO_SETTLE_MS) return toast('The list has just changed. Look again, then answer.');
    noteMove();
    return answer();
  };
  return button(label, press, `answer ${classes}`);
}
