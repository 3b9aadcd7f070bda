"""What a machine can do, as `ipm calibrate` measured it, and the small JSON file that holds it."""

import json
import math
import sys
from dataclasses import MISSING, asdict, dataclass, fields
from pathlib import Path

from ipm.base.errors import InputError

FORMAT_KEY = "ipm_machine_format"
FORMAT = 1
MAX_BYTES = 65536


@dataclass(frozen=True)
class Machine:
    """Latency and bandwidth are one-way, between two ranks; the rates are per rank. MB is 10^6 bytes."""

    host: str
    latency_s: float
    bandwidth_mb_per_s: float
    triad_mb_per_s: float
    dgemm_gflops: float
    # Known only where the calibration had ranks on two nodes.
    off_node_latency_s: float | None = None
    off_node_bandwidth_mb_per_s: float | None = None

    def to_json(self) -> str:
        return json.dumps({FORMAT_KEY: FORMAT, **asdict(self)}, indent=2) + "\n"


def peak_of(peak_gflops: float | None, machine: Machine | None) -> float | None:
    if peak_gflops is None:
        return machine.dgemm_gflops if machine else None
    if not 0 < peak_gflops < math.inf:
        raise InputError(f"the peak must be a positive number of Gflop/s per rank, not {peak_gflops:g}")
    return peak_gflops


def load_machine(path: str | Path) -> Machine:
    stored = _read(Path(path))
    if stored[FORMAT_KEY] != FORMAT:
        raise InputError(f"{path} has machine format {stored[FORMAT_KEY]!r}; this ipm reads format {FORMAT}")
    rates = {}
    for field in fields(Machine):
        value = stored.get(field.name)
        if field.name == "host" or (value is None and field.default is not MISSING):
            continue
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < sys.float_info.max:
            raise InputError(f"{path}: {field.name} must be a positive number, not {json.dumps(value)}")
        rates[field.name] = float(value)
    return Machine(host=str(stored.get("host", "unknown")), **rates)


def _read(path: Path) -> dict[str, object]:
    foreign = f"{path} is not a machine file from `ipm calibrate`"
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{foreign}: it is larger than {MAX_BYTES} bytes")
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{foreign}: it is not JSON ({error})") from error
    if not isinstance(stored, dict) or FORMAT_KEY not in stored:
        raise InputError(f"{foreign}: it has no {FORMAT_KEY}")
    return stored
