"""Clustering, naming and relevance feedback. Arrays in, arrays out."""
