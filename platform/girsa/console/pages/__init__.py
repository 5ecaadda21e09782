"""One module for each page, or for the few that make up a task."""
