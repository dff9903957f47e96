"""How a project reads text: its rules, grammars and features."""
