"""What the samples say: functions, categories, lines, and the CPU time that they do not cover."""
