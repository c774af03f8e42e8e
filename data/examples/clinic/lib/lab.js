// What the lab asks of every message.

exports.address = (message) => {
  if (!message.getField('PID-3.1')) {
    throw new Error('The patient has no identifier in PID-3');
  }
  message.setField('MSH-5', 'LAB');
};
