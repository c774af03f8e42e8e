<route>
  <input id="in" type="mllp-server" name="From sender"/>
  <filter id="sort" type="no-op" name="By type"/>
  <output id="adt" type="directory" name="Admissions" folder="out/admissions"/>
  <output id="oru" type="directory" name="Results" folder="out/results"/>
  <output id="rest" type="sink" name="All others"/>
  <connector from="in" to="sort"/>
  <connector from="sort" to="adt" label="ADT" when="MSH-9.1 = 'ADT'"/>
  <connector from="sort" to="oru" label="ORU" when="MSH-9.1 = 'ORU'"/>
  <connector from="sort" port="no-match" to="rest"/>
</route>
