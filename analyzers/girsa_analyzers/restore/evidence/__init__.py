"""What the corpus and the context say about a lacuna. Most of it is compiled code."""
