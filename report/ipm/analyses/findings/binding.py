"""How each launcher is told where to put ranks."""

from typing import NamedTuple

from ipm.analyses.resources.cores import Host
from ipm.model.profile import Profile


class _Options(NamedTuple):
    launcher: str
    one_core: str
    cores: str
    ranks_per_host: str


_OPTIONS = {
    "open_mpi": _Options("mpiexec", "--map-by core --bind-to core", "--map-by slot:PE={}", "--map-by ppr:{}:node"),
    "hydra": _Options("mpiexec", "-bind-to core", "-bind-to core:{}", "-ppn {}"),
    "intel": _Options("mpiexec", "-genv I_MPI_PIN_DOMAIN core", "-genv I_MPI_PIN_DOMAIN {}", "-ppn {}"),
    "srun": _Options(
        "srun", "--cpus-per-task=1 --cpu-bind=cores", "--cpus-per-task={} --cpu-bind=cores", "--ntasks-per-node={}"
    ),
    "flux": _Options(
        "flux run", "-o cpu-affinity=per-task", "--cores-per-task={} -o cpu-affinity=per-task", "--tasks-per-node={}"
    ),
}


def _options(profile: Profile, host: Host) -> _Options | None:
    is_intel = host.launcher == "hydra" and profile.job.mpi_library.startswith("Intel")
    return _OPTIONS.get("intel" if is_intel else host.launcher)


def cores_option(profile: Profile, host: Host, cores: int) -> str:
    """What gives each rank so many cores of its own: in brackets, with a space before it, or else empty."""
    options = _options(profile, host)
    return f" ({options.launcher} {options.cores.format(cores) if cores > 1 else options.one_core})" if options else ""


def ranks_option(profile: Profile, host: Host, ranks: int) -> str:
    """The same for so many ranks on each host."""
    options = _options(profile, host)
    return f" ({options.launcher} {options.ranks_per_host.format(ranks)})" if options else ""
