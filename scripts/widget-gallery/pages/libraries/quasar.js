import { QDialog, QCard, QCardSection, QFile, QInput, QSelect, QSlider, QToggle, Quasar } from 'quasar';
import 'material-icons/iconfont/filled.css';
import 'quasar/dist/quasar.css';
import { ref } from 'vue';
import { matching, STATIONS } from '../data.js';
import { show } from '../with-vue.js';

const components = { QDialog, QCard, QCardSection, QFile, QInput, QSelect, QSlider, QToggle };
const found = ref(STATIONS);
const filter = (text, update) => update(() => (found.value = matching(STATIONS, text)));
const select = (options) => `<q-select v-model="value" outlined label="Choice" emit-value map-options ${options} />`;

const widgets = {
  'select-virtual': { template: select(':options="STATIONS"') },
  'select-search': { template: select('use-input :options="found" @filter="filter"'), scope: { found, filter } },
  multiselect: { initial: [], template: select('multiple use-chips :options="FRUITS"') },
  'select-in-dialog': {
    initial: 'apple',
    template: `<q-dialog :model-value="true" persistent>
      <q-card style="min-width: 350px"><q-card-section>${select(':options="FRUITS"')}</q-card-section></q-card>
    </q-dialog>`,
  },
  mask: {
    initial: '',
    template: '<q-input v-model="value" filled label="Choice" mask="(###) ### - ####" fill-mask unmasked-value />',
  },
  slider: { initial: 30, template: '<q-slider v-model="value" :min="0" :max="100" aria-label="Choice" />' },
  switch: { initial: false, template: '<q-toggle v-model="value" label="Choice" />' },
  upload: { template: '<q-file v-model="value" outlined label="Choice" />', toState: (file) => file && [file.name] },
};

show(widgets, (app) => app.use(Quasar, { components }));
