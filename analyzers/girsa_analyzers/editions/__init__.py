"""What an editor takes away from a collation: synopsis, apparatus and tree files."""
