"""The workbench and the detector's server."""
