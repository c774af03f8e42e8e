<?xml version="1.0" encoding="UTF-8"?>
<route id="archive" name="Archive" format="hl7" silence="no-error-handler">
  <note>Keeps a file of each message that another route hands over.</note>
  <input id="chained" type="route" name="From other routes">
    <note>Admissions and Orders are chained to this.</note>
  </input>
  <filter id="describe" type="set-properties" name="Note the type">
    <property name="type" value="${MSH-9.1}-${MSH-9.2}"/>
  </filter>
  <output id="files" type="directory" name="Archive folder" folder="out/archive" file-name="${@type}-${MSH-10}.hl7"/>
  <connector from="chained" to="describe"/>
  <connector from="describe" to="files"/>
</route>
