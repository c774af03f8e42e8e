<?xml version="1.0" encoding="UTF-8"?>
<route id="orders" name="Orders" format="hl7" error-handler="failures">
  <note>Sends orders to the lab, and archives results.</note>
  <input id="pas" type="shared" name="From PAS" point="pas"/>
  <filter id="by-type" type="no-op" name="By type"/>
  <filter id="prepare" type="javascript" name="Prepare for lab" script="orders.js"/>
  <output id="lab" type="shared" name="To lab" point="lab"/>
  <output id="archive" type="route" name="To archive" route="archive"/>
  <output id="others" type="sink" name="Neither">
    <note>Admissions gets these from the same shared input.</note>
  </output>
  <output id="failures" type="directory" name="For review" folder="out/review"/>
  <connector from="pas" to="by-type"/>
  <connector from="by-type" to="prepare" label="Orders" when="MSH-9.1 in ('ORM', 'OML')"/>
  <connector from="by-type" to="archive" label="Results" when="MSH-9.1 = 'ORU'"/>
  <connector from="by-type" port="no-match" to="others"/>
  <connector from="prepare" to="lab"/>
</route>
