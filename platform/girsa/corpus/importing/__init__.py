"""Brings files into the database, and fetches public ones."""
