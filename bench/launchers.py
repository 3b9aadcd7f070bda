"""How the benchmarks start their jobs."""

Settings = dict[str, str]

OPTIONS = {"mpich": [], "openmpi": ["--allow-run-as-root", "--oversubscribe"]}
BINDING = {"mpich": ["-bind-to", "core"], "openmpi": ["--bind-to", "core"]}


def launcher(mpi: str, ranks: int, settings: Settings, is_bound: bool = True) -> list[str]:
    """The words ahead of the program. Only the ranks get the settings, and not the launcher itself."""
    assignments = [f"{name}={value}" for name, value in settings.items()]
    return [f"mpiexec.{mpi}", *OPTIONS[mpi], *(BINDING[mpi] if is_bound else []), "-n", str(ranks), "env", *assignments]
