"""Runs side by side: `runs` keeps what is needed of each profile; `scaling` and `changes` compare them."""
