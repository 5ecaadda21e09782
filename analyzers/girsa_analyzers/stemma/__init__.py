"""`stemma`: distances between witnesses, and a tree of them."""
