"""Running a task on Codabench: the bundle, and the scorer inside it."""
