"""The rules that give spoken and typed text one spelling."""
