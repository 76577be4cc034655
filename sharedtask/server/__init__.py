"""The submission site: `sharedtask serve`."""
