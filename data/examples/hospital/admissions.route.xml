<?xml version="1.0" encoding="UTF-8"?>
<route id="admissions" name="Admissions" format="hl7" error-handler="review">
  <note>Tells the lab about every patient, and radiology about those who are in a bed. Each gets its own codes.</note>
  <input id="pas" type="mllp-server" name="From PAS" port="$(AdmissionsPort)"/>
  <input id="imported" type="route" name="Imported patients"/>
  <filter id="check" type="validate" name="Check"/>
  <filter id="lab-wards" type="translate" name="Lab’s wards" path="PV1-3.1" table="wards" value-column="lab"/>
  <filter id="radiology-wards" type="translate" name="Radiology’s wards" path="PV1-3.1" table="wards" value-column="radiology"/>
  <filter id="by-type" type="no-op" name="By type"/>
  <output id="lab" type="mllp-client" name="To lab" port="$(LabPort)"/>
  <output id="radiology" type="mllp-client" name="To radiology" port="$(RadiologyPort)"/>
  <output id="others" type="sink" name="Not ADT"/>
  <output id="review" type="directory" name="For review" folder="out/review"/>
  <connector from="pas" to="by-type"/>
  <connector from="imported" to="check"/>
  <connector from="check" to="lab-wards"/>
  <connector from="check" to="radiology-wards" label="In a bed" when="PV1-2 in ('I', 'E')"/>
  <connector from="check" port="error" to="review"/>
  <connector from="lab-wards" to="lab"/>
  <connector from="radiology-wards" to="radiology"/>
  <connector from="by-type" to="check" label="ADT" when="MSH-9.1 = 'ADT'"/>
  <connector from="by-type" port="no-match" to="others"/>
  <layout>
    <at id="check" x="552" y="96"/>
    <at id="imported" x="0" y="192"/>
    <at id="lab" x="1136" y="96"/>
    <at id="lab-wards" x="880" y="96"/>
    <at id="by-type" x="256" y="96"/>
    <at id="others" x="1136" y="0"/>
    <at id="pas" x="0" y="96"/>
    <at id="radiology" x="1136" y="192"/>
    <at id="radiology-wards" x="880" y="192"/>
    <at id="review" x="1136" y="288"/>
  </layout>
</route>
