"""The command line: options in, results out. The work is done in `sharedtask.api`."""
