<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/routewright/engine">
    <file alias="prelude.js">script/prelude.js</file>
  </gresource>
</gresources>
