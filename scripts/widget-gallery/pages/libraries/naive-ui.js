import naive from 'naive-ui';
import { fileNames, isoDay } from '../application.js';
import { show } from '../with-vue.js';

const item = (template, label = 'Choice') => `<n-form-item label="${label}">${template}</n-form-item>`;
const dayOf = (time) => time && isoDay(new Date(time));

const widgets = {
  select: { initial: 'apple', template: item('<n-select v-model:value="value" :options="FRUITS" />') },
  'select-search': { template: item('<n-select v-model:value="value" filterable :options="STATIONS" />') },
  multiselect: { template: item('<n-select v-model:value="value" multiple :options="FRUITS" />') },
  date: { template: item('<n-date-picker v-model:value="value" type="date" />'), toState: dayOf },
  'date-range': {
    template: item('<n-date-picker v-model:value="value" type="daterange" />'),
    toState: (times) => times?.map(dayOf),
  },
  slider: { initial: 30, template: item('<n-slider v-model:value="value" />') },
  number: { initial: 3, template: item('<n-input-number v-model:value="value" :min="1" :max="100" />') },
  switch: { initial: false, template: item('<n-switch v-model:value="value" />') },
  upload: {
    initial: [],
    template: `<n-upload v-model:file-list="value" :default-upload="false"><n-button>Upload file</n-button></n-upload>`,
    toState: fileNames,
  },
};

show(widgets, naive, (template) => `<n-form>${template}</n-form>`);
