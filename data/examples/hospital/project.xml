<?xml version="1.0" encoding="UTF-8"?>
<project name="Hospital" version="1">
  <variable name="AdmissionsPort" value="2575"/>
  <variable name="LabPort" value="2576"/>
  <variable name="RadiologyPort" value="2577"/>
  <variable name="ResultsPort" value="2578"/>
  <variable name="Facility" value="GENERAL"/>
</project>
