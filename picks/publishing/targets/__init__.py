"""Places that picks are sent to: a file each, named in `registry`."""
