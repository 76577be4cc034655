"""The kinds of task. All that depends on what an answer is lives here."""
