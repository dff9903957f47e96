"""A language model that the user names: it proposes labels, names and answers for Tidy."""
