"""Finds and lists stored texts for someone who is reading them."""
