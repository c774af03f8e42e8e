const message = output.append(input[0]);
require('lab').address(message);

const family = message.getField('PID-5.1');
if (family) {
  message.setField('PID-5.1', family.toUpperCase());
}
