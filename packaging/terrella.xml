<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-terrella">
    <comment>Terrella world</comment>
    <icon name="terrella"/>
    <glob pattern="*.terrella"/>
  </mime-type>
</mime-info>
