"""Working out a new task from its labelled files. All that is found is written down, and what is in doubt is asked."""
