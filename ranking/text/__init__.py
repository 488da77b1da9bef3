"""Words, sentences and passages, and the statistics of terms."""
