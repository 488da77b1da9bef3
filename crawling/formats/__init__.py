"""File formats, named in `files`. Each yields a `Thread`, or a `BadLine` if it cannot."""
