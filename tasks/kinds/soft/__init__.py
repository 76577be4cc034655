"""Tasks in which an answer is a probability for each label."""
