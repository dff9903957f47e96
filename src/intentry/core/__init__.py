"""What every layer shares: records, errors, progress, files and neighbour search."""
