<route>
  <input id="in" type="mllp-server" name="From sender"/>
  <filter id="change" type="javascript" name="Change message" script="change.js"/>
  <output id="out" type="mllp-client" name="To receiver" host="$(ReceiverHost)" port="$(ReceiverPort)"/>
  <connector from="in" to="change"/>
  <connector from="change" to="out"/>
  <variable name="ReceiverHost" value="127.0.0.1"/>
  <variable name="ReceiverPort" value="2576"/>
  <file for="change" name="change.js">const message = output.append(input[0]);

// message.setField('MSH-5', 'RECEIVER');
</file>
</route>
