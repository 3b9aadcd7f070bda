"""A centre that profiles every job under Slurm."""
