"""Documents for people: the annotation guide, statistics and spreadsheets."""
