import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { fileNames, isoDay, isoDays } from '../application.js';
import { show } from '../with-vue.js';

const item = (template) => `<el-form-item label="Choice">${template}</el-form-item>`;
const options = (list) => `<el-option v-for="option in ${list}" :key="option.value" v-bind="option" />`;

const widgets = {
  select: { template: item(`<el-select v-model="value">${options('FRUITS')}</el-select>`) },
  'select-search': { template: item(`<el-select v-model="value" filterable>${options('STATIONS')}</el-select>`) },
  'select-virtual': { template: item('<el-select-v2 v-model="value" :options="STATIONS" />') },
  multiselect: {
    initial: ['apple'],
    template: item(`<el-select v-model="value" multiple>${options('FRUITS')}</el-select>`),
  },
  autocomplete: {
    initial: '',
    template: item(`<el-autocomplete v-model="value" value-key="label"
      :fetch-suggestions="(text, suggest) => suggest(matching(FRUITS, text))" />`),
  },
  cascader: { template: item('<el-cascader v-model="value" :options="PLACES" />') },
  'tree-select': { template: item('<el-tree-select v-model="value" :data="PLACES" />') },
  date: { template: item('<el-date-picker v-model="value" type="date" placeholder="Pick a day" />'), toState: isoDay },
  'date-range': { template: item('<el-date-picker v-model="value" type="daterange" />'), toState: isoDays },
  'date-time': { template: item('<el-date-picker v-model="value" type="datetime" />'), toState: isoDay },
  slider: { initial: 30, template: item('<el-slider v-model="value" />') },
  number: { initial: 3, template: item('<el-input-number v-model="value" :min="1" :max="100" />') },
  switch: { initial: false, template: item('<el-switch v-model="value" />') },
  'switch-vetoed': { initial: false, template: item('<el-switch v-model="value" :before-change="() => false" />') },
  checkbox: { initial: false, template: '<el-checkbox v-model="value" label="Choice" />' },
  radio: {
    template: item(`<el-radio-group v-model="value">
      <el-radio v-for="fruit in FRUITS" :value="fruit.value">{{ fruit.label }}</el-radio>
    </el-radio-group>`),
  },
  tags: { initial: [], template: item('<el-input-tag v-model="value" />') },
  'tree-check': {
    initial: [],
    template: `<el-tree :data="PLACES" node-key="value" show-checkbox default-expand-all
      @check="(node, tree) => (value = tree.checkedKeys)" />`,
  },
  upload: {
    initial: [],
    template: `<el-upload v-model:file-list="value" :auto-upload="false">
      <el-button type="primary">Click to upload</el-button>
    </el-upload>`,
    toState: fileNames,
  },
};

show(widgets, ElementPlus, (template) => `<el-form>${template}</el-form>`);
