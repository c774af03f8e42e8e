<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="routewright">
  <schema id="org.routewright.Routewright" path="/org/routewright/Routewright/">
    <key name="recent-projects" type="as">
      <default>[]</default>
      <summary>The folders of the projects that were opened last</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the project tree and the palette are shown</summary>
    </key>
    <key name="show-inspector" type="b">
      <default>true</default>
      <summary>Whether the inspector is shown</summary>
    </key>
    <key name="show-panel" type="b">
      <default>true</default>
      <summary>Whether the bottom panel is shown</summary>
    </key>
    <key name="default-width" type="i">
      <default>1440</default>
      <summary>The width of the window</summary>
    </key>
    <key name="default-height" type="i">
      <default>860</default>
      <summary>The height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
  </schema>
</schemalist>
