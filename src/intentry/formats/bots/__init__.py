"""Bot platforms: reading their exports, writing for them, and updating a user's own bot."""
