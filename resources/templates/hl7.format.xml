<?xml version="1.0" encoding="UTF-8"?>
<format base="hl7">
  <segment id="ZPI" name="Local Patient Details">
    <field name="Set ID" type="SI"/>
    <field name="Preferred Name" type="XPN"/>
  </segment>
</format>
