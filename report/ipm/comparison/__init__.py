"""Several runs side by side: `runs` keeps what is needed of each profile, and `scaling` compares them."""
