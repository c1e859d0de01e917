import { OTPInput } from 'input-otp';
import '../unstyled.css';
import { controlled, show } from '../with-react.jsx';

const boxes = ({ slots }) =>
  slots.map((slot, index) => (
    <div key={index} className="box">
      {slot.char}
    </div>
  ));

show({
  otp: controlled('', (value, set) => (
    <>
      <label htmlFor="choice">Choice</label>
      <OTPInput id="choice" maxLength={6} value={value} onChange={set} render={boxes} />
    </>
  )),
});
