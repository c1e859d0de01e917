// The calls with which the daemon observes a frame, reads it and waits for it.

import { annotate } from './annotate.js';
import { atRest, nextChange } from './changes.js';
import { adoptComponents } from './components.js';
import { readPage } from './content.js';
import { pageSize } from './dom.js';
import { elementOf, liveElement } from './keys.js';
import { loadingState, whileLoading } from './loading.js';
import { noteDiscovery } from './stamp.js';
import { cardMates, wordsAround } from './rows.js';
import { Scene } from './scene.js';
import { lineOfRow, outOfReach, snapshot } from './snapshot.js';

export const viewCalls = {
  snapshot,
  outOfReach,
  lineOfRow,
  loadingState,
  whileLoading,
  readPage,
  annotate,
  atRest,
  nextChange,
  pageSize,
  /** @param {Parameters<typeof adoptComponents>[0]} answers */
  adoptComponents(answers) {
    const isNews = adoptComponents(answers);
    if (isNews) noteDiscovery();
    return isNews;
  },
  /** @param {number[]} keys Those whose elements have left the document. */
  detached: (keys) => keys.filter((key) => !liveElement(key)),
  /** @param {number} key @param {number[]} near @param {number} most */
  cardMates: (key, near, most) => cardMates(elementOf(key), near.map(liveElement), most),
  /** @param {number} key @param {number[]} rivals */
  wordsAround: (key, rivals) => wordsAround(new Scene(), elementOf(key), rivals.map(elementOf)),
};
