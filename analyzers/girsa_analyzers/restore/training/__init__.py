"""Fits the weights that rank candidates, on intact words that are masked for the purpose."""
