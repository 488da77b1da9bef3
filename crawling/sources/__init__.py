"""What an admin does with a source, in the browser and from the shell."""
