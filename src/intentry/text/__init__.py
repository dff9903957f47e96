"""Text before any learning: normalisation, grammars, families, features, encoders and masking."""
