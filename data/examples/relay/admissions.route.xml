<?xml version="1.0" encoding="UTF-8"?>
<route id="admissions" name="Admissions to lab" format="hl7" silence="no-error-handler">
  <input id="pas" type="mllp-server" name="From PAS" port="$(ListenPort)"/>
  <filter id="by-type" type="no-op" name="By type"/>
  <filter id="address" type="javascript" name="Address to lab" script="address.js"/>
  <output id="lab" type="mllp-client" name="To lab" port="$(LabPort)"/>
  <output id="not-adt" type="sink" name="Not ADT">
    <note>The lab wants only admissions, transfers and discharges.</note>
  </output>
  <connector from="pas" to="by-type"/>
  <connector from="by-type" to="address" label="ADT only" when="MSH-9.1 = 'ADT'"/>
  <connector from="by-type" port="no-match" to="not-adt"/>
  <connector from="address" to="lab"/>
</route>
