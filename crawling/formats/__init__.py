"""File formats. Each reader yields a `Thread` for what it can read and a `BadLine` for the rest."""
