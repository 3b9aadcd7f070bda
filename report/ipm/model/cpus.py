"""Sets of CPUs, as the bits of an integer, and how a host's CPUs form cores and sockets."""

import re
from dataclasses import dataclass
from functools import lru_cache

MOST_CPUS = 8192
_RANGE = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


@lru_cache(maxsize=4096)
def cpu_set(listed: str) -> int:
    """Of the kernel's `0-3,8`. 0 stands for unknown, as does any other text."""
    cpus = 0
    for piece in listed.split(","):
        if not (match := _RANGE.fullmatch(piece)):
            return 0
        first, last = int(match[1]), int(match[2] or match[1])
        if not first <= last < MOST_CPUS:
            return 0
        cpus |= (2 << last) - (1 << first)
    return cpus


def cpu_numbers(cpus: int) -> list[int]:
    return [cpu for cpu, bit in enumerate(reversed(f"{cpus:b}")) if bit == "1"]


@lru_cache(maxsize=4096)
def cpu_list(cpus: int) -> str:
    """The reverse of `cpu_set`."""
    runs = (run.span() for run in re.finditer("1+", f"{cpus:b}"[::-1]))
    return ",".join(f"{first}-{end - 1}" if end > first + 1 else str(first) for first, end in runs)


@dataclass(frozen=True)
class Topology:
    """A host's CPUs. All its cores and sockets are taken to be numbered like the first."""

    online: int
    first_core: int
    first_socket: int

    def core_of(self, cpu: int) -> int:
        return _group_of(cpu, cpu_numbers(self.first_core))

    def socket_of(self, cpu: int) -> int | None:
        cores = sorted({self.core_of(it) for it in cpu_numbers(self.first_socket)})
        return _group_of(self.core_of(cpu), cores) if cores else None

    @property
    def cpus_per_core(self) -> int | None:
        return self.first_core.bit_count() or None

    @property
    def sockets(self) -> int | None:
        return -(-self.online.bit_count() // self.first_socket.bit_count()) if self.first_socket else None

    def cores_in(self, cpus: int) -> int:
        siblings = cpu_numbers(self.first_core)
        return len({_group_of(cpu, siblings) for cpu in cpu_numbers(cpus)})


def _group_of(number: int, first_group: list[int]) -> int:
    """Groups are either runs (0-3, 4-7) or dealt out in turn (0,2,4 and 1,3,5)."""
    stride = first_group[1] - first_group[0] if len(first_group) > 1 else 1
    return number % stride if stride > 1 else number // max(len(first_group), 1)
