<?xml version="1.0" encoding="UTF-8"?>
<route id="import" name="Patient import" format="csv" error-handler="review">
  <note>Registers each row of a CSV file that is put in the folder “in”, by way of Admissions.</note>
  <input id="files" type="directory" name="Patient lists" folder="in" pattern="*.csv"/>
  <filter id="to-adt" type="map" name="To ADT" map="row-to-adt.map.xml"/>
  <output id="admissions" type="route" name="To Admissions" route="admissions"/>
  <output id="review" type="directory" name="For review" folder="out/review-rows"/>
  <connector from="files" to="to-adt"/>
  <connector from="to-adt" to="admissions"/>
  <connector from="to-adt" port="error" to="review"/>
</route>
