"""Removing utterances for good."""
