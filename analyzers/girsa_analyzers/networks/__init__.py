"""The small networks that rank candidates: their named features, their weights, their fitting."""
