"""Measures restoration on a witness that is hidden from the evidence."""
