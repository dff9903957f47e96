"""What customers ask about, what changed, and what is new."""
