"""The default method, and its trained form."""
