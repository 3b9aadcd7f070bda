"""Fixtures for every folder of tests."""

pytest_plugins = ["browser"]
