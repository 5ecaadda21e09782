"""`variants`: the category of each pair of differing words."""
