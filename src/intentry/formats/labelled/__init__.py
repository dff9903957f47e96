"""Labelled examples as other training and labelling tools keep them."""
