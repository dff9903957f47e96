"""The use cases of a project, a module for each."""
