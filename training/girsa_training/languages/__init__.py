"""Fits the model that tells Hebrew, Aramaic and Judaeo-Arabic apart, and tests it."""
