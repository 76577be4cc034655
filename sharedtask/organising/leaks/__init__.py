"""The leak audit: ways in which what participants get can give away labels that they must not."""
