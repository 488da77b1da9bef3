"""What an editor sees: the inbox, a story, search and the report."""
