<?xml version="1.0" encoding="UTF-8"?>
<map from="csv" to="hl7">
  <link value="IMPORT" to="MSH-3.1"/>
  <link value="$(Facility)" to="MSH-4.1"/>
  <link from="registered" to="MSH-7.1">
    <date from="dd/MM/yyyy" to="hl7"/>
  </link>
  <link value="ADT" to="MSH-9.1"/>
  <link value="A04" to="MSH-9.2"/>
  <link value="ADT_A01" to="MSH-9.3"/>
  <link from="number" to="MSH-10">
    <surround before="IMP"/>
  </link>
  <link value="P" to="MSH-11.1"/>
  <link value="2.5.1" to="MSH-12.1"/>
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
  <link value="O" to="PV1-2"/>
  <link value="OPD" to="PV1-3.1"/>
</map>
