"""Making, freezing, exporting and importing test sets."""
