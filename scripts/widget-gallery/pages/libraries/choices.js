import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';
import { chosenWidget, renderSelect, reportSelect } from '../application.js';
import { FRUITS, STATIONS } from '../data.js';

const select = renderSelect(...chosenWidget({ select: [STATIONS], multiselect: [FRUITS, true] }));
select.labels[0].id = 'label';
new Choices(select, { labelId: 'label' });
reportSelect(select);
