"""`embed`: a vector for each segment."""
