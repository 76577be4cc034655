"""Two systems for each kind of task whose answers are no labels: a trivial one, and a linear one."""
