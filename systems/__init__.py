"""Reference baselines: shared parts, and one module of recipes for each paper."""
