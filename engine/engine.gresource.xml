<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/routewright/engine">
    <file alias="prelude.js">script/prelude.js</file>
    <file alias="hl7.tsv">../data/dictionaries/hl7.tsv</file>
  </gresource>
</gresources>
