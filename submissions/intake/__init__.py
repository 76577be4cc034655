"""All that was received for a board: whose each run is, when it came, and whether it counts."""
