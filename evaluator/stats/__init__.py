"""Which differences are real: intervals, paired tests and their corrections."""
