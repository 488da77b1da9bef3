"""Walks a site for articles, and keeps their threads fresh."""
