"""The two papers' methods, and their trained forms."""
