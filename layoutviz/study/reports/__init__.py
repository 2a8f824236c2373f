"""The figures of a study as plain objects, and as JSON, CSV and HTML."""
