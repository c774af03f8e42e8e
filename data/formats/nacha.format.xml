<?xml version="1.0" encoding="UTF-8"?>
<!-- ACH payment files. Amounts are in cents. Batches and entries have the layout that PPD, CCD and WEB share;
     CTX, IAT and ADV divide some of the same columns differently. -->
<format base="flat" name="NACHA" message="file" length="94">
  <dictionary>
    <field name="ServiceClassCode" width="3" type="number" required="true"/>
    <field name="CompanyIdentification" width="10"/>
    <field name="OriginatingDFI" width="8" required="true"/>
    <field name="BatchNumber" width="7" align="right" pad="0" type="number"/>
    <field name="EntryHash" width="10" align="right" pad="0" type="number"/>
    <field name="TotalDebit" width="12" align="right" pad="0" type="number"/>
    <field name="TotalCredit" width="12" align="right" pad="0" type="number"/>
  </dictionary>
  <record name="FileHeader" required="true">
    <field name="RecordType" id="1"/>
    <field name="PriorityCode" width="2"/>
    <field name="ImmediateDestination" width="10" align="right" required="true"/>
    <field name="ImmediateOrigin" width="10" align="right" required="true"/>
    <field name="CreationDate" width="6" type="date" pattern="YYMMDD" required="true"/>
    <field name="CreationTime" width="4" type="date" pattern="hhmm"/>
    <field name="FileIDModifier" width="1"/>
    <field name="RecordSize" width="3" align="right" pad="0" type="number"/>
    <field name="BlockingFactor" width="2" align="right" pad="0" type="number"/>
    <field name="FormatCode" width="1"/>
    <field name="DestinationName" width="23"/>
    <field name="OriginName" width="23"/>
    <field name="ReferenceCode" width="8"/>
  </record>
  <record name="Batch" required="true" repeats="true">
    <field name="RecordType" id="5"/>
    <use ref="ServiceClassCode"/>
    <field name="CompanyName" width="16"/>
    <field name="CompanyData" width="20"/>
    <use ref="CompanyIdentification"/>
    <field name="EntryClass" width="3" required="true"/>
    <field name="EntryDescription" width="10"/>
    <field name="DescriptiveDate" width="6"/>
    <field name="EffectiveDate" width="6"/>
    <field name="SettlementDate" width="3"/>
    <field name="OriginatorStatus" width="1"/>
    <use ref="OriginatingDFI"/>
    <use ref="BatchNumber"/>
    <record name="Entry" required="true" repeats="true">
      <field name="RecordType" id="6"/>
      <field name="TransactionCode" width="2" type="number" required="true"/>
      <field name="ReceivingDFI" width="8" type="number" required="true"/>
      <field name="CheckDigit" width="1" type="number"/>
      <field name="Account" width="17"/>
      <field name="Amount" width="10" align="right" pad="0" type="number" required="true"/>
      <field name="Identification" width="15"/>
      <field name="Name" width="22"/>
      <field name="DiscretionaryData" width="2"/>
      <field name="AddendaIndicator" width="1"/>
      <field name="TraceNumber" width="15"/>
      <record name="Addenda" repeats="true">
        <field name="RecordType" id="7"/>
        <field name="AddendaType" width="2" required="true"/>
        <field name="Information" width="80"/>
        <field name="SequenceNumber" width="4"/>
        <field name="EntrySequenceNumber" width="7"/>
      </record>
    </record>
    <record name="BatchControl" required="true">
      <field name="RecordType" id="8"/>
      <use ref="ServiceClassCode"/>
      <field name="EntryCount" width="6" align="right" pad="0" type="number"/>
      <use ref="EntryHash"/>
      <use ref="TotalDebit"/>
      <use ref="TotalCredit"/>
      <use ref="CompanyIdentification"/>
      <field name="AuthenticationCode" width="19"/>
      <field name="Reserved" width="6"/>
      <use ref="OriginatingDFI"/>
      <use ref="BatchNumber"/>
    </record>
  </record>
  <record name="FileControl" required="true">
    <field name="RecordType" id="9"/>
    <field name="BatchCount" width="6" align="right" pad="0" type="number"/>
    <field name="BlockCount" width="6" align="right" pad="0" type="number"/>
    <field name="EntryCount" width="8" align="right" pad="0" type="number"/>
    <use ref="EntryHash"/>
    <use ref="TotalDebit"/>
    <use ref="TotalCredit"/>
    <field name="Reserved" width="39"/>
  </record>
  <record name="Filler" repeats="true">
    <field name="Nines" id="9999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999"/>
  </record>
</format>
