<?xml version="1.0" encoding="UTF-8"?>
<map from="csv" to="hl7">
  <link to="MSH-3.1" value="IMPORT"/>
  <link to="MSH-4.1" value="$(Facility)"/>
  <link from="registered" to="MSH-7.1">
    <date from="dd/MM/yyyy" to="hl7"/>
  </link>
  <link to="MSH-9.1" value="ADT"/>
  <link to="MSH-9.2" value="A04"/>
  <link to="MSH-9.3" value="ADT_A01"/>
  <link from="number" to="MSH-10">
    <surround before="IMP"/>
  </link>
  <link to="MSH-11.1" value="P"/>
  <link to="MSH-12.1" value="2.5.1"/>
  <link from="registered" to="EVN-2.1">
    <date from="dd/MM/yyyy" to="hl7"/>
  </link>
  <link from="number" to="PID-3.1"/>
  <link from="family name" to="PID-5.1">
    <trim/>
    <upper/>
  </link>
  <link from="given name" to="PID-5.2"/>
  <link from="born" to="PID-7.1">
    <date from="dd/MM/yyyy" to="hl7"/>
  </link>
  <link from="sex" to="PID-8">
    <lower/>
    <lookup table="sexes" key="fhir" column="hl7"/>
  </link>
  <link to="PV1-2" value="O"/>
  <link to="PV1-3.1" value="OPD"/>
</map>
