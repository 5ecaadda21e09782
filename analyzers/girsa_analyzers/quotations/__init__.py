"""`quotations`: which words quote which verse."""
