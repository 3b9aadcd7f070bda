"""The only reasons for which a test may be skipped. Any other skip, or an expected failure, fails the test.

Each is something that a machine may truly lack or forbid. What can be installed belongs in scripts/packages.txt.
"""

import pytest

NO_NAMESPACES = "unshare is not permitted here, as in most containers and for most users"
NO_COUNTER = "the kernel or the hypervisor does not let PAPI count this event"
NOT_X86_64 = "this needs an x86-64 processor"
NO_STEADY_CYCLES = "the processor's cycle counter is not steady, so the library times calls by a slower path"
NO_SAFE_TIMERS = "this kernel's CPU timers may interrupt system calls, so the library takes no samples"
ALLOWED = {NO_NAMESPACES, NO_COUNTER, NOT_X86_64, NO_STEADY_CYCLES, NO_SAFE_TIMERS}


def fail_unlisted_skip(report):
    if not report.skipped:
        return report
    if hasattr(report, "wasxfail"):
        reason = f"expected to fail: {report.wasxfail}"
        del report.wasxfail
    else:
        _file, _line, message = report.longrepr
        reason = message.removeprefix("Skipped: ")
    if reason not in ALLOWED:
        report.outcome = "failed"
        report.longrepr = f"Skipped for a reason that tests/skips.py does not list: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_unlisted_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_unlisted_skip((yield))
