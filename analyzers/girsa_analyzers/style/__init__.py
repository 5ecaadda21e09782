"""`style`: which class of works a segment is written like."""
