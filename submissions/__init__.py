"""What a team sent: read, validate, align, pack, and collect the runs of a campaign."""
