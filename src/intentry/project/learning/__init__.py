"""Training and testing, and what they find in the labels."""
