"""Training and serving CLM, the thesis's bi-encoder (4.2 and 4.3)."""
