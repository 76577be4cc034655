"""What a team sent: read, validate, align and pack a run, and collect those of a competition."""
