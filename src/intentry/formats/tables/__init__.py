"""Rows and columns: CSV, workbooks, JSON objects, and our own exports and sheets."""
