<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-linexplorer-project">
    <comment>linexplorer project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="org.linexplorer.linexplorer"/>
    <glob pattern="*.linex"/>
  </mime-type>
</mime-info>
