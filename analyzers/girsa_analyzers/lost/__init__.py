"""`lost`: passages of an anthology that are in a class's style and have no known source."""
