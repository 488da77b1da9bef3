"""The HTTP API, for any CMS."""
