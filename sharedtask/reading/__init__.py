"""From bytes to a table of cells. Nothing here knows a task: it is told the declared forms and a few hints."""
