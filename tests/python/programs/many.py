"""Makes a call from each of more functions than a profile can name. Function fN is on line N."""

from job import barrier, finish, here

SELF = here()
text = "".join(f"def f{line}(): barrier(SELF)\n" for line in range(1, 4201))
exec(compile(text, "/made/many.py", "exec"), names := {"barrier": barrier, "SELF": SELF})
for line in range(1, 4201):
    names[f"f{line}"]()
finish()
