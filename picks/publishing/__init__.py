"""Gets approved picks onto the site, and off it again."""
