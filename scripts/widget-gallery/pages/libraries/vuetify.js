import { createVuetify } from 'vuetify';
import * as components from 'vuetify/components';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import 'vuetify/styles';
import { show } from '../with-vue.js';

const widgets = {
  select: { template: '<v-select v-model="value" label="Choice" :items="FRUITS" item-title="label" />' },
  'select-virtual': { template: '<v-select v-model="value" label="Choice" :items="STATIONS" item-title="label" />' },
  autocomplete: { template: '<v-autocomplete v-model="value" label="Choice" :items="STATIONS" item-title="label" />' },
  tags: { initial: [], template: '<v-combobox v-model="value" label="Choice" multiple chips />' },
  slider: { initial: 30, template: '<v-slider v-model="value" label="Choice" :step="1" />' },
  switch: { initial: false, template: '<v-switch v-model="value" label="Choice" />' },
  upload: { template: '<v-file-input v-model="value" label="Choice" />', toState: (file) => (file ? [file.name] : []) },
};

const vuetify = createVuetify({ components, icons: { defaultSet: 'mdi', aliases, sets: { mdi } } });
show(widgets, vuetify);
