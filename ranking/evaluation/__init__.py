"""Measures rankers against what people judged."""
