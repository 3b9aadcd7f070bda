"""What each launcher needs in order to pass the preload and the settings to every rank.

Each launcher's module has a function `mend(command, environment, preload)`. It changes the options that would hold them
back, and returns the variables to set for the launcher. Variables also reach a launcher inside a script.
"""
