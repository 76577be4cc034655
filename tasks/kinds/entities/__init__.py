"""Tasks in which an answer marks stretches of a text: of its tokens, or of its characters."""
