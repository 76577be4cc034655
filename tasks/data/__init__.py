"""Where the splits of a task come from, and where they are kept."""
