"""What an annotator sees and does."""
