"""`baseline` and `reproduce`: the work that needs both the systems and the evaluator."""
