"""The runs of a whole campaign: whose they are, when they came, and which of them count."""
