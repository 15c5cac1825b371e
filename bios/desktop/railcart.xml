<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-railcart">
    <comment>Railcart cart</comment>
    <icon name="railcart"/>
    <glob pattern="*.cart"/>
    <magic>
      <match type="string" offset="0" value="RAILCART"/>
    </magic>
  </mime-type>
</mime-info>
