"""The workbench's JSON API: a module for each area. A route checks its input and calls `Project`."""
