"""Results written to files: figures, parameters, rows, scripts and the report."""
