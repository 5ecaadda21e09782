"""Gives candidates their probabilities, their spellings and their cited evidence."""
