"""The `ipm` command, and the one place where a failure becomes a message and an exit status."""

import contextlib
import errno
import importlib
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from ipm import commands
from ipm.base.errors import cause_of
from ipm.base.numpy_loading import load_numpy
from ipm.base.text import printable

WITHOUT_NUMPY = ("run", "gather")  # They leave the node's memory to the job.


class PlainCommand(click.Command):
    """Any failure gets one line and status 2. Status 1 is left to `ipm diff`'s gate."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for name in ("stdout", "stderr"):
            if getattr(sys, name) is None:
                setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115 (it stands in for a closed descriptor)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        with self._plain_failures():
            return super().main(*args, **kwargs)

    # Failures in these two would reach click first, which ends with status 1.
    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with self._plain_failures():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with self._plain_failures():
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()

    @contextlib.contextmanager
    def _plain_failures(self) -> Iterator[None]:
        try:
            yield
        except (click.exceptions.NoArgsIsHelpError, click.exceptions.Exit):
            raise
        except click.UsageError as error:
            hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
            self._fail(" ".join(error.format_message().split()) + hint)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            _drop_stuck_output()
            sys.exit(128 + signal.SIGPIPE)
        except OSError as error:
            self._fail(_cause(error))
        except Exception as error:
            self._fail(cause_of(error))

    def _fail(self, message: str) -> NoReturn:
        with contextlib.suppress(OSError):
            click.echo(f"{self.name}: {printable(message)}", err=True)
        _drop_stuck_output()
        sys.exit(2)


def _drop_stuck_output() -> None:
    """Or Python fails once more, flushing it at exit."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (OSError, ValueError):
            with contextlib.suppress(OSError):
                stream.close()


def _cause(error: OSError) -> str:
    reason = error.strerror or str(error)
    if error.errno == errno.ENOMEM:
        return cause_of(MemoryError())
    if error.filename is not None:
        return f"{error.filename}: {reason}"
    if isinstance(error, FileNotFoundError):  # Only getcwd fails so without a name.
        return "the current folder no longer exists"
    return f"cannot write the output: {reason}"


class Commands(PlainCommand, click.Group):
    """Imports a command only when it is called, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(commands.__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if cmd_name not in WITHOUT_NUMPY:
            load_numpy()
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group("ipm", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ipm", message="ipm %(version)s")
def main() -> None:
    """Profile MPI jobs, and say where their time went and what to change.

    \b
    ipm run -- mpiexec -n 4 ./app
    """
