"""Testing a detector, comparing two, and checking the labels themselves."""
