"""The one reader of runs, gold files and manifests: bytes, then a grid of cells, a table, and records."""
