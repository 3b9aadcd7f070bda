"""A profile and a machine in memory. The model knows no file's markup and makes no estimate."""
