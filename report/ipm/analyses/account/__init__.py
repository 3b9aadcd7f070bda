"""Where every second of the wall time went, and which ranks the waiting is for."""
