<?xml version="1.0" encoding="UTF-8"?>
<route id="lab-receiver" name="Lab receiver" format="hl7" silence="no-error-handler">
  <note>Stands in for the lab system, so that the example runs with nothing else installed.</note>
  <input id="in" type="mllp-server" name="From Admissions" port="$(LabPort)"/>
  <output id="files" type="directory" name="Lab inbox" folder="out/lab"/>
  <connector from="in" to="files"/>
</route>
