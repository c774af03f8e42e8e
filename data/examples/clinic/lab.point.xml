<?xml version="1.0" encoding="UTF-8"?>
<point id="lab" format="hl7">
  <output id="lab" type="mllp-client" name="Lab" host="$(LabHost)" port="$(LabPort)">
    <note>One queue, so an order never overtakes its patient’s admission.</note>
  </output>
</point>
