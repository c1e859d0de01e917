import 'bootstrap/dist/css/bootstrap.css';
import { Form, Modal } from 'react-bootstrap';
import { Typeahead } from 'react-bootstrap-typeahead';
import 'react-bootstrap-typeahead/css/Typeahead.css';
import 'react-bootstrap-typeahead/css/Typeahead.bs5.css';
import { FRUITS, STATIONS } from '../data.js';
import { controlled, show } from '../with-react.jsx';

const typeahead = (props) => (
  <Form.Group>
    <Form.Label>Choice</Form.Label>
    <Typeahead id="choices" placeholder="Choose…" {...props} />
  </Form.Group>
);

show({
  'autocomplete-in-dialog': controlled(
    [],
    (value, set) => (
      <Modal show>
        <Modal.Header closeButton>
          <Modal.Title>Edit order</Modal.Title>
        </Modal.Header>
        <Modal.Body>{typeahead({ options: STATIONS, selected: value, onChange: set })}</Modal.Body>
      </Modal>
    ),
    ([station]) => station?.value,
  ),
  multiselect: controlled(
    [],
    (value, set) => typeahead({ options: FRUITS, multiple: true, selected: value, onChange: set }),
    (fruits) => fruits.map((fruit) => fruit.value),
  ),
});
