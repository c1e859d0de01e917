import Aura from '@primeuix/themes/aura';
import { AutoComplete, DatePicker, Dialog, InputNumber, MultiSelect, Select, SelectButton, TreeSelect } from 'primevue';
import PrimeVue from 'primevue/config';
import { ref } from 'vue';
import { isoDay } from '../application.js';
import { PLACES, searchStations } from '../data.js';
import { show } from '../with-vue.js';

const components = { AutoComplete, DatePicker, Dialog, InputNumber, MultiSelect, SelectButton, TreeSelect };
const labelled = (template) => `<label id="label" for="choice">Choice</label> ${template}`;
const OPTIONS = 'option-label="label" option-value="value" aria-labelledby="label"';
const toNode = ({ label, value, children }) => ({ key: value, label, children: children?.map(toNode) });
const found = ref([]);
const search = async ({ query }) => (found.value = await searchStations(query));

const widgets = {
  'select-search': {
    template: labelled(`<PrimeSelect v-model="value" :options="STATIONS" ${OPTIONS} filter placeholder="Select" />`),
  },
  multiselect: {
    template: labelled(`<MultiSelect v-model="value" :options="FRUITS" ${OPTIONS} display="chip" filter fluid
      placeholder="Select fruit" />`),
  },
  autocomplete: {
    template: labelled(`<AutoComplete v-model="value" input-id="choice" option-label="label" force-selection
      :suggestions="found" @complete="search" />`),
    scope: { found, search },
    toState: (station) => station?.value ?? station,
  },
  'tree-select': {
    template: labelled('<TreeSelect v-model="value" :options="nodes" aria-labelledby="label" placeholder="Select" />'),
    scope: { nodes: PLACES.map(toNode) },
    toState: (keys) => Object.keys(keys ?? {})[0],
  },
  'date-in-dialog': {
    initial: new Date(2027, 0, 20),
    template: `<Dialog :visible="true" modal header="Edit order">
      ${labelled('<DatePicker v-model="value" input-id="choice" show-icon />')}
    </Dialog>`,
    toState: isoDay,
  },
  currency: {
    initial: 1500,
    template: labelled(
      '<InputNumber v-model="value" input-id="choice" mode="currency" currency="USD" locale="en-US" />',
    ),
  },
  buttons: { initial: 'apple', template: labelled(`<SelectButton v-model="value" :options="FRUITS" ${OPTIONS} />`) },
};

show(widgets, (app) => {
  app.use(PrimeVue, { theme: { preset: Aura } });
  app.component('PrimeSelect', Select);
  for (const [name, component] of Object.entries(components)) app.component(name, component);
});
