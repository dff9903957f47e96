"""Trains the adapter that tunes the English encoder for intents. See README.md."""
