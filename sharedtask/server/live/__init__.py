"""What a running server keeps in memory and does between requests."""
