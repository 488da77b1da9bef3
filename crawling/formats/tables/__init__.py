"""CSV and xlsx files with a comment a row."""
