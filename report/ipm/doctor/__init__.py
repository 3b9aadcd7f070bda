"""Checks of an installation, from where they are run."""
