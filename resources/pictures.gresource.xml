<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/routewright/Routewright">
    <file>icons/scalable/actions/rw-align-bottom-symbolic.svg</file>
    <file>icons/scalable/actions/rw-align-left-symbolic.svg</file>
    <file>icons/scalable/actions/rw-align-right-symbolic.svg</file>
    <file>icons/scalable/actions/rw-align-top-symbolic.svg</file>
    <file>icons/scalable/actions/rw-branch-symbolic.svg</file>
    <file>icons/scalable/actions/rw-connector-symbolic.svg</file>
    <file>icons/scalable/actions/rw-folder-in-symbolic.svg</file>
    <file>icons/scalable/actions/rw-folder-out-symbolic.svg</file>
    <file>icons/scalable/actions/rw-locker-symbolic.svg</file>
    <file>icons/scalable/actions/rw-network-in-symbolic.svg</file>
    <file>icons/scalable/actions/rw-network-out-symbolic.svg</file>
    <file>icons/scalable/actions/rw-note-symbolic.svg</file>
    <file>icons/scalable/actions/rw-overview-symbolic.svg</file>
    <file>icons/scalable/actions/rw-route-symbolic.svg</file>
    <file>icons/scalable/actions/rw-script-symbolic.svg</file>
    <file>icons/scalable/actions/rw-shared-symbolic.svg</file>
    <file>icons/scalable/actions/rw-sink-symbolic.svg</file>
    <file>icons/scalable/actions/rw-statistics-symbolic.svg</file>
    <file>icons/scalable/actions/rw-tag-symbolic.svg</file>
    <file>icons/scalable/actions/rw-tidy-symbolic.svg</file>
    <file>icons/scalable/actions/rw-unknown-symbolic.svg</file>
    <file>icons/scalable/actions/rw-variable-symbolic.svg</file>
    <file>manual.css</file>
  </gresource>
</gresources>
