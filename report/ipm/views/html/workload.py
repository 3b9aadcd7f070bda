"""The page of a workload store."""

from ipm.base.text import counted, format_bytes, format_number, format_percent, format_seconds, printable
from ipm.views.html.shell import render
from ipm.workload.overview import Overview

CALLS_SHOWN = 15


def workload_page(name: str, overview: Overview) -> str:
    def hours(value: float) -> str:
        return "< 0.01" if 0 < value < 0.01 and overview.total.hours > 10 else format_number(value)

    return render(
        "workload.html.j2",
        {
            "hours": hours,
            "seconds": format_seconds,
            "bytes": format_bytes,
            "power_of_two": power_of_two,
            "share": lambda part, whole: format_percent(part / whole if whole else None),
            "grouped": "{:,}".format,
            "counted": counted,
            "printable": printable,
        },
        name=name,
        calls_shown=CALLS_SHOWN,
        **vars(overview),
    )


def power_of_two(size: int) -> str:
    """4 KiB: in powers of ten these would not be round."""
    thousands = (size.bit_length() - 1) // 10
    return f"{size >> 10 * thousands} {('B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB')[thousands]}"
