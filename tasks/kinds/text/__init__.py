"""Tasks in which an answer is a string."""
