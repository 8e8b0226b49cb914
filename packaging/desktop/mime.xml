<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mpilens">
    <comment>mpilens run</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mpilens"/>
    <glob pattern="*.mpilens"/>
  </mime-type>
  <mime-type type="application/x-mpilens-workspace">
    <comment>mpilens workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="mpilens"/>
    <glob pattern="*.mpiws"/>
  </mime-type>
  <mime-type type="application/x-mpilens-recording">
    <comment>mpilens recording</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mpilens"/>
    <glob pattern="*.mpirec"/>
  </mime-type>
  <mime-type type="application/x-mpilens-lesson">
    <comment>mpilens lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="mpilens"/>
    <glob pattern="*.lesson"/>
  </mime-type>
  <mime-type type="application/x-mpilens-submission">
    <comment>mpilens homework</comment>
    <sub-class-of type="application/json"/>
    <icon name="mpilens"/>
    <glob pattern="*.mpianswers"/>
  </mime-type>
  <mime-type type="application/x-kronos-schedule">
    <comment>Kronos schedule</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.kschedule"/>
  </mime-type>
</mime-info>
