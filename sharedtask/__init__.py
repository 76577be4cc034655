"""Check, score, rank and reproduce NLP shared tasks."""
