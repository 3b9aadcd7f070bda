"""One module per command, each with a click command named `command`. What they share starts with an underscore."""
