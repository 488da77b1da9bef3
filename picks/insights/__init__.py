"""A picture of the stored corpus, after the thesis's figures 3.1 and 3.3 to 3.7."""
