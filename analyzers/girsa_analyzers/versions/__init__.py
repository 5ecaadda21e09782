"""Links the passages of a version to those of its original, and shows them side by side."""
