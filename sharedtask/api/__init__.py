"""The functions behind `import sharedtask`, one module for each group of verbs."""
