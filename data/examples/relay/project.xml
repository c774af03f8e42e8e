<?xml version="1.0" encoding="UTF-8"?>
<project name="Relay" version="1">
  <variable name="ListenPort" value="2575"/>
  <variable name="LabPort" value="2576"/>
</project>
