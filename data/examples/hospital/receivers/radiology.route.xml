<?xml version="1.0" encoding="UTF-8"?>
<route id="radiology-receiver" name="Radiology receiver" format="hl7" silence="no-error-handler">
  <note>Stands in for the radiology system, so that the example runs with nothing else installed.</note>
  <input id="in" type="mllp-server" name="From Admissions" port="$(RadiologyPort)"/>
  <output id="files" type="directory" name="Radiology inbox" folder="out/radiology"/>
  <connector from="in" to="files"/>
</route>
