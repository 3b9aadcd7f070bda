"""From a file's bytes to elements and columns."""
