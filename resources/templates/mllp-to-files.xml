<route>
  <input id="in" type="mllp-server" name="From sender"/>
  <output id="out" type="directory" name="Archive" folder="archive" file-name="${MSH-10}.hl7"/>
  <connector from="in" to="out"/>
</route>
