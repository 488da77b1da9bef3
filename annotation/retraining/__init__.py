"""Training new models from what the newsroom has judged."""
