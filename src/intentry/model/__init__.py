"""The detector: trains and tests on records, predicts from text, saves and loads its folder."""
