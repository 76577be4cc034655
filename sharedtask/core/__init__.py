"""What every room needs, and that knows no task: errors, limits, files, progress and reports."""
