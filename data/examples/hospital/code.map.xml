<?xml version="1.0" encoding="UTF-8"?>
<map from="hl7" to="json" from-root="OBX-3" to-root="/code" note="A coded element as a CodeableConcept.">
  <link to="/code/coding/0/system" value="http://loinc.org" when="OBX-3.3 = 'LN'"/>
  <link from="OBX-3.1" to="/code/coding/0/code"/>
  <link from="OBX-3.2" to="/code/coding/0/display"/>
</map>
