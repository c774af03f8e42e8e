<?xml version="1.0" encoding="UTF-8"?>
<project name="Clinic" version="1">
  <variable name="ListenPort" value="2575"/>
  <variable name="LabHost" value="127.0.0.1"/>
  <variable name="LabPort" value="2576"/>
  <environment name="Production">
    <variable name="LabHost" value="lab.example.org"/>
  </environment>
</project>
