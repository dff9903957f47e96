"""Intents and labels, and the people who give them."""
