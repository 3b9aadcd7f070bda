"""What every other layer may use: the one error, text for people, output files and progress."""
