<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.linexplorer.linexplorer</id>
  <name>linexplorer</name>
  <summary>Fit lines and boundaries to a table, and watch them move</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Open a table and see a regression line or a logistic boundary at once. The fit follows as you flag
      outliers, filter rows or drag the strength of a penalty.
    </p>
    <ul>
      <li>Least squares, robust, quantile and logistic fits, with ridge, lasso and elastic net</li>
      <li>Cross-validation, diagnostics and comparison of models</li>
      <li>Lessons and a presenting mode for teaching</li>
      <li>Exports of figures, tables, reports, and scripts in Python and R</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.linexplorer.linexplorer.desktop</launchable>
  <provides>
    <binary>linexplorer</binary>
    <mediatype>application/x-linexplorer-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
