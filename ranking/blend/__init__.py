"""The default ranker: a comment's merit, less a penalty for being off topic."""
