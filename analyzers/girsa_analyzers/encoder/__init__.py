"""Masked language models: finding them, loading them and asking them about a word."""
