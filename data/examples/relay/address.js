// The lab wants family names in capitals, and its own name as the receiver.
const message = output.append(input[0]);

const family = message.getField('PID-5.1');
if (family) {
  message.setField('PID-5.1', family.toUpperCase());
}
message.setField('MSH-5', 'LAB');
