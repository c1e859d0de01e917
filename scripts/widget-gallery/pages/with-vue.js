// Runs a page's widget as a Vue template, whose `v-model` is `value`.

import { createApp, onMounted, ref, watch } from 'vue';
import { chosenWidget, report, root } from './application.js';
import * as data from './data.js';

/**
 * @param {Record<string, {initial?: unknown, template: string, toState?: (value: any) => unknown, scope?: object}>} widgets
 * @param {import('vue').Plugin} library
 * @param {(template: string) => string} wrap Adds the markup that the library wants around a widget.
 */
export function show(widgets, library, wrap = (template) => template) {
  const { initial = null, template, toState = (value) => value, scope } = chosenWidget(widgets);
  function setup() {
    const value = ref(initial);
    // The round trip through JSON removes Vue's proxies.
    const reportValue = () => report(JSON.parse(JSON.stringify(toState(value.value) ?? null)));
    watch(value, reportValue, { deep: true });
    onMounted(reportValue);
    return { value, ...data, ...scope };
  }
  createApp({ template: wrap(template), setup })
    .use(library)
    .mount(root);
}
