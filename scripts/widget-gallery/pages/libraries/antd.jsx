import { AutoComplete, Button, Cascader, Checkbox, DatePicker, Form, Input, InputNumber, Radio } from 'antd';
import { Select, Slider, Switch, Tree, TreeSelect, Upload } from 'antd';
import dayjs from 'dayjs';
import { useEffect } from 'react';
import { fileNames, report } from '../application.js';
import { FRUIT_NAMES, FRUITS, PLACES, STATIONS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

/** A widget in a `Form.Item`, which labels it and owns its value. */
function field(widget, { toState = (value) => value, ...item } = {}) {
  return function Field() {
    useEffect(() => report(toState(item.initialValue)), []);
    return (
      <Form component="div" layout="vertical" onValuesChange={({ choice }) => report(toState(choice))}>
        <Form.Item label="Choice" name="choice" {...item}>
          {widget}
        </Form.Item>
      </Form>
    );
  };
}

const day = { toState: (date) => date?.format('YYYY-MM-DD') };
const suggestions = FRUIT_NAMES.map((value) => ({ value }));
const treeFields = { title: 'label', key: 'value' };

show({
  select: field(<Select options={FRUITS} />),
  'select-virtual': field(<Select options={STATIONS} />),
  'select-search': field(<Select options={STATIONS} showSearch={{ optionFilterProp: 'label' }} />),
  multiselect: field(<Select mode="multiple" options={FRUITS} />),
  tags: field(<Select mode="tags" options={FRUITS} />),
  autocomplete: field(<AutoComplete options={suggestions} showSearch={{ filterOption: true }} />),
  cascader: field(<Cascader options={PLACES} />),
  'tree-select': field(<TreeSelect treeData={PLACES} />),
  date: field(<DatePicker />, day),
  'date-range': field(<DatePicker.RangePicker />, { toState: (dates) => dates?.map(day.toState) }),
  'date-weekdays': field(<DatePicker disabledDate={(date) => date.day() % 6 === 0} />, {
    ...day,
    initialValue: dayjs('2027-03-01'),
  }),
  slider: field(<Slider />, { initialValue: 30 }),
  number: field(<InputNumber min={1} max={100} />, { initialValue: 3 }),
  switch: field(<Switch />, { initialValue: false }),
  radio: field(<Radio.Group options={FRUITS} />),
  otp: field(<Input.OTP />),
  upload: field(
    <Upload beforeUpload={() => false}>
      <Button>Click to upload</Button>
    </Upload>,
    { valuePropName: 'fileList', getValueFromEvent: (event) => event.fileList, initialValue: [], toState: fileNames },
  ),
  checkbox: controlled(false, (value, set) => (
    <Checkbox checked={value} onChange={(event) => set(event.target.checked)}>
      Choice
    </Checkbox>
  )),
  'tree-check': controlled([], (value, set) => (
    <Tree checkable defaultExpandAll treeData={PLACES} fieldNames={treeFields} checkedKeys={value} onCheck={set} />
  )),
});
