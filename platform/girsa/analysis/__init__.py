"""The analyzer contract, and the runs that apply analyzers to the corpus."""
