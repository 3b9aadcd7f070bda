"""What a profile means: every estimate and threshold. Analyses know nothing of views."""
