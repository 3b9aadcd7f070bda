"""Builds the XML of samples for `profile_xml.Task`, from stacks written as in a profile, outermost frame first."""

from xml.sax.saxutils import quoteattr


def tree(seconds_by_stack, thread=0):
    """`tree({"region:0 0+10 0@20": 1.5})`"""
    nodes = {}
    for stack, seconds in seconds_by_stack.items():
        frames = tuple(stack.split())
        for depth in range(1, len(frames) + 1):
            nodes.setdefault(frames[:depth], 0)
        nodes[frames] += round(seconds * 1e6)
    numbers = {(): 0} | {path: number for number, path in enumerate(nodes, 1)}
    lines = (f"{numbers[path[:-1]]} {path[-1]} {micros}\n" for path, micros in nodes.items())
    return f'<samples thread="{thread}">\n{"".join(lines)}</samples>'


def script_functions(*functions):
    """Each is a name and a path. Their ids count from 0."""
    return "".join(
        f'<script_function id="{at}" name={quoteattr(name)} path={quoteattr(path)}/>'
        for at, (name, path) in enumerate(functions)
    )


def binaries(program, *libraries):
    """Files that are not there, so that only their names count. Their ids count from 0."""
    return [
        {"id": at, "kind": "library" if at else "program", "path": path, "build_id": "", "size": 1, "mtime_ns": 1}
        for at, path in enumerate((program, *libraries))
    ]


def sampling(cpu_s_by_thread=(), trouble=""):
    rows = "".join(f'<row thread="{thread}" cpu_s="{cpu_s}"/>' for thread, cpu_s in enumerate(cpu_s_by_thread))
    return (
        f'<table name="sampling" columns="hertz:count trouble:text"><row hertz="250" trouble="{trouble}"/></table>'
        f'<table name="thread_times" columns="thread:count cpu_s:seconds">{rows}</table>'
    )
