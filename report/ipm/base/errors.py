"""The one exception that is the user's to fix."""


class InputError(Exception):
    """A bad argument or file. The message names the cause; commands print it and exit with status 2."""
