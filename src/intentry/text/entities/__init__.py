"""Dates, amounts, codes and listed values: their grammars, and finding them in a text."""
