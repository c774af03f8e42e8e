<?xml version="1.0" encoding="UTF-8"?>
<map from="hl7" to="json" target-sample="targets/bundle.json">
  <link to="/resourceType" value="Bundle"/>
  <link from="MSH-10" to="/identifier/value"/>
  <link to="/type" value="collection"/>
  <link to="/entry/0/resource/resourceType" value="Patient"/>
  <link from="PID-3.1" to="/entry/0/resource/identifier/0/value"/>
  <link from="PID-5.1" to="/entry/0/resource/name/0/family"/>
  <link from="PID-5.2" to="/entry/0/resource/name/0/given/0"/>
  <link from="PID-8" to="/entry/0/resource/gender">
    <lookup table="sexes"/>
  </link>
  <link from="PID-7" to="/entry/0/resource/birthDate">
    <date to="yyyy-MM-dd"/>
  </link>
  <each from="OBR[*]">
    <each from="OBR[*]/OBX[*]" to="/entry/*">
      <link to="/entry/*/resource/resourceType" value="Observation"/>
      <link from="OBR[*]/OBX[*]-11" to="/entry/*/resource/status">
        <lookup table="result-statuses"/>
      </link>
      <call map="code.map.xml" from="OBR[*]/OBX[*]-3" to="/entry/*/resource/code"/>
      <link from="PID-3.1" to="/entry/*/resource/subject/identifier/value"/>
      <link from="OBR[*]/OBX[*]-14" to="/entry/*/resource/effectiveDateTime">
        <date zone="+00:00"/>
      </link>
      <link from="OBR[*]/OBX[*]-5" to="/entry/*/resource/valueQuantity/value" when="OBR[*]/OBX[*]-2 = 'NM'" as="number"/>
      <link from="OBR[*]/OBX[*]-6.1" to="/entry/*/resource/valueQuantity/unit" when="OBR[*]/OBX[*]-2 = 'NM'"/>
      <link from="OBR[*]/OBX[*]-5" to="/entry/*/resource/valueString" when="OBR[*]/OBX[*]-2 != 'NM'"/>
      <each from="OBR[*]/OBX[*]/NTE[*]" to="/entry/*/resource/note/*">
        <link from="OBR[*]/OBX[*]/NTE[*]-3" to="/entry/*/resource/note/*/text"/>
      </each>
      <link from="OBR[*]/OBX[*]-7" to="/entry/*/resource/referenceRange/0/text"/>
    </each>
  </each>
</map>
