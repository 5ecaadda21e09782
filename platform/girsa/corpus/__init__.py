"""What can be done to stored texts: import, select, load and index them."""
