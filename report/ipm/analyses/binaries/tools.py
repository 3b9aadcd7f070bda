"""Runs a tool of binutils."""

import os
import subprocess

TIMEOUT_S = 300


def output_of(*command: str, stdin: str) -> str:
    """Empty where the tool is missing or fails, which leaves a name mangled or a line unknown."""
    environment = {**os.environ, "LC_ALL": "C", "DEBUGINFOD_URLS": ""}
    try:
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, env=environment, timeout=TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="backslashreplace")
