// Runs a page's widget as a controlled React component.

import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { chosenWidget, report, root } from './application.js';

/**
 * Makes a component that owns a widget's value.
 * @param {unknown} initial
 * @param {(value: any, setValue: (value: any) => void) => React.ReactNode} view It may use hooks.
 * @param {(value: any) => unknown} toState Turns the library's value into plain data.
 */
export function controlled(initial, view, toState = (value) => value) {
  return function Controlled() {
    const [value, setValue] = useState(initial);
    useEffect(() => report(toState(value)), [value]);
    return view(value, (next) => setValue(next));
  };
}

/**
 * @param {Record<string, React.FC>} widgets
 * @param {(widget: React.ReactNode) => React.ReactNode} wrap Adds the library's providers.
 */
export function show(widgets, wrap = (widget) => widget) {
  const Widget = chosenWidget(widgets);
  createRoot(root).render(wrap(<Widget />));
}
