"""Clusters, search and relevance feedback."""
