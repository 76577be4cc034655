"""Launching a task: `init`, `check`, the starting kit and the Codabench bundle."""
