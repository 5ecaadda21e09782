"""A lacuna as ink, what its ink allows, and damage that is made on purpose."""
