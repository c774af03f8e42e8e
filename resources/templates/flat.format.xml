<?xml version="1.0" encoding="UTF-8"?>
<format base="flat" separator=",">
  <record name="row">
    <field name="code" required="true"/>
    <field name="description"/>
  </record>
</format>
