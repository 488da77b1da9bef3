"""A ranker is one file here and one line in `registry`."""
