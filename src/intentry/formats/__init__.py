"""One module per file format, in one registry."""
