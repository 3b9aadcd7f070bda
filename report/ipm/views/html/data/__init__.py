"""What the scripts of the job page draw, as JSON of a bounded size."""
