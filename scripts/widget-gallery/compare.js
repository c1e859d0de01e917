// Pairs the controls of the accessibility tree with the lines of an observation.
// The two share no ids, so they are paired by role and name, and the surest pairs are taken first.

/**
 * @typedef {import('./accessibility.js').Control} Control
 * @typedef {{id?: number, role: string, label: string}} Line
 * @typedef {'missing' | 'doubled' | 'wrong role' | 'wrong name'} FaultKind
 * @typedef {{kind: FaultKind, control: Control, line?: Line}} Fault
 * @typedef {(control: Control, line: Line) => boolean} Test
 */

const NOT_CONTROLS = new Set('text heading img dialog alertdialog progressbar meter canvas video audio'.split(' '));

/** Drops case, spaces, the glyphs of icon fonts, and the mark of a name that was cut. @param {string} text */
const plain = (text) => text.toLowerCase().replace(/[\s\p{Co}\p{Cf}…~^]/gu, '');

/** @type {Test} */
const hasRole = (control, line) => control.role === line.role;

/** @type {Test} */
const hasSameName = (control, line) => plain(control.name) === plain(line.label);

/**
 * jawb prefers visible words to an unseen name. So its name is right if either name contains the other, or if it is
 * the control's visible text.
 * @type {Test}
 */
function hasName(control, line) {
  const name = plain(control.name);
  const label = plain(line.label);
  if (!label) return false;
  if (name && (name.includes(label) || label.includes(name))) return true;
  return control.visibleTexts.some((text) => plain(text) === label);
}

/** @type {{test: Test, fault?: FaultKind}[]} */
const PASSES = [
  { test: (control, line) => hasRole(control, line) && hasSameName(control, line) && plain(line.label) !== '' },
  { test: (control, line) => hasRole(control, line) && hasName(control, line) },
  // jawb may give any name to a control that has none in the tree, or only its placeholder.
  { test: (control, line) => hasRole(control, line) && ['', plain(control.placeholder)].includes(plain(control.name)) },
  // jawb calls a text field a combobox if it is drawn as a select.
  {
    test: (control, line) =>
      control.role === 'textbox' && line.role === 'combobox' && (!control.name || hasName(control, line)),
  },
  { test: (control, line) => hasName(control, line) && hasSameName(control, line), fault: 'wrong role' },
  { test: hasRole, fault: 'wrong name' },
  { test: hasName, fault: 'wrong role' },
];

/** @param {Control[]} controls @param {Line[]} observed */
export function compare(controls, observed) {
  const lines = new Set(observed.filter((line) => line.id !== undefined && !NOT_CONTROLS.has(line.role)));
  const operable = controls.filter((control) => control.operable);
  // jawb may list a control that cannot be operated, such as a disabled one. Its line is then no other control's.
  const unpaired = new Set([...operable, ...controls.filter((control) => !control.operable)]);
  /** @type {Fault[]} */
  const faults = [];

  for (const { test, fault } of PASSES) {
    for (const control of unpaired) {
      const line = [...lines].find((candidate) => test(control, candidate));
      if (!line) continue;
      lines.delete(line);
      unpaired.delete(control);
      if (fault && control.operable) faults.push({ kind: fault, control, line });
    }
  }

  for (const control of operable) {
    const line = [...lines].find((other) => plain(other.label) !== '' && hasSameName(control, other));
    if (unpaired.has(control)) {
      faults.push({ kind: 'missing', control });
    } else if (line && !faults.some((fault) => fault.control === control)) {
      lines.delete(line);
      faults.push({ kind: 'doubled', control, line });
    }
  }
  const namelessPieces = [...lines].filter((line) => line.role === 'clickable' && line.label === '').length;
  return { operable: operable.length, faults, namelessPieces };
}
