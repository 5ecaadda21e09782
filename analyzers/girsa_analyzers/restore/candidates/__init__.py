"""Chooses the words and phrases that are considered for a lacuna."""
