<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mpilens">
    <comment>mpilens run</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mpilens"/>
  </mime-type>
</mime-info>
