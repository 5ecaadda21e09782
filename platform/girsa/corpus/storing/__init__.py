"""Writes passages, and keeps all that is derived from them in step."""
