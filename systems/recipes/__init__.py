"""One module for each paper, and our own. A recipe's keyword arguments are its settings."""
