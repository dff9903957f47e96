"""Adding files to a project."""
