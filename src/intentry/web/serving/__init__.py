"""A detector behind HTTP. It needs a model and nothing of a project."""

from intentry.web.serving.app import serving_app

__all__ = ["serving_app"]
