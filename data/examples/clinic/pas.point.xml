<?xml version="1.0" encoding="UTF-8"?>
<point id="pas" format="hl7">
  <input id="pas" type="mllp-server" name="PAS feed" port="$(ListenPort)">
    <note>Everything that the patient administration system sends.</note>
  </input>
</point>
