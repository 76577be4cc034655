"""Tasks in which an item is a query, and an answer gives its candidates scores."""
