"""Calls and chats with more than one speaker."""
