<route>
  <input id="in" type="directory" name="Inbox" folder="inbox"/>
  <output id="out" type="mllp-client" name="To receiver" host="$(ReceiverHost)" port="$(ReceiverPort)"/>
  <connector from="in" to="out"/>
  <variable name="ReceiverHost" value="127.0.0.1"/>
  <variable name="ReceiverPort" value="2576"/>
</route>
