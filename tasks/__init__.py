"""What a competition is: its definition, labels, file formats and data."""
