"""Background work: `kinds` records what is due, `scheduler` queues it and `runner` does it."""
