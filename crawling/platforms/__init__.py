"""Comment platforms: a file each, named in `registry`."""
