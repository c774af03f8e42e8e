<?xml version="1.0" encoding="UTF-8"?>
<route id="admissions" name="Admissions" format="hl7" error-handler="failures">
  <note>Tells the lab about patients, and archives discharges.</note>
  <input id="pas" type="shared" name="From PAS" point="pas"/>
  <filter id="by-event" type="no-op" name="By event"/>
  <filter id="prepare" type="javascript" name="Prepare for lab" script="admissions.js"/>
  <output id="lab" type="shared" name="To lab" point="lab"/>
  <output id="archive" type="route" name="To archive" route="archive"/>
  <output id="others" type="sink" name="Not ADT">
    <note>Orders gets these from the same shared input.</note>
  </output>
  <output id="failures" type="directory" name="For review" folder="out/review"/>
  <connector from="pas" to="by-event"/>
  <connector from="by-event" to="prepare" label="Any ADT" when="MSH-9.1 = 'ADT'"/>
  <connector from="by-event" to="archive" label="Discharges" when="MSH-9.1 = 'ADT' and MSH-9.2 = 'A03'"/>
  <connector from="by-event" port="no-match" to="others"/>
  <connector from="prepare" to="lab"/>
  <connector from="prepare" port="error" to="failures"/>
</route>
