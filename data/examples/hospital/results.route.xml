<?xml version="1.0" encoding="UTF-8"?>
<route id="results" name="Results" format="hl7" error-handler="review">
  <note>Turns each of the lab’s results into a FHIR R4 bundle.</note>
  <input id="lab" type="mllp-server" name="From lab" port="$(ResultsPort)"/>
  <filter id="to-fhir" type="map" name="To FHIR" map="result-to-fhir.map.xml"/>
  <filter id="check" type="validate" name="Check"/>
  <output id="bundles" type="directory" name="Bundles" folder="out/fhir"/>
  <output id="review" type="directory" name="For review" folder="out/review-results"/>
  <connector from="lab" to="check"/>
  <connector from="to-fhir" to="bundles"/>
  <connector from="to-fhir" port="error" to="review"/>
  <connector from="check" to="to-fhir"/>
  <layout>
    <at id="bundles" x="768" y="0"/>
    <at id="lab" x="0" y="0"/>
    <at id="review" x="768" y="96"/>
    <at id="to-fhir" x="512" y="0"/>
    <at id="check" x="256" y="0"/>
  </layout>
</route>
