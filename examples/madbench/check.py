"""Checks MADbench against the same step on dense numpy matrices: mpiexec -n 2 madbench 500 8 2 | python check.py"""

import math
import re
import sys

import numpy as np
from numpy.polynomial.legendre import legval
from numpy.typing import NDArray

TOLERANCE = 1e-8
TRUE_POWER = 1.1


def scatter(keys: NDArray[np.int64]) -> NDArray[np.float64]:
    mixed = keys * 2654435761 % 2**32
    return (mixed ^ mixed >> 15).astype(np.uint32) * np.uint32(2654435761) / 2.0**32


def dense_step(npix: int, nbin: int) -> NDArray[np.float64]:
    """dC for the sky of sky.c, straight from the definitions."""
    pixels = np.arange(npix)
    height = 1 - (2 * pixels + 1) / npix
    longitude = np.pi * (3 - math.sqrt(5)) * pixels
    radius = np.sqrt(1 - height**2)
    directions = np.column_stack([radius * np.cos(longitude), radius * np.sin(longitude), height])

    width = max(1, int(math.sqrt(npix) / 2 / nbin))
    firsts = 2 + width * np.arange(nbin)
    power = 100 / (firsts * (firsts + 1))
    multipoles = np.arange(2 + width * nbin)
    modes = (2 * multipoles + 1) * ((multipoles - 2) // width == np.arange(nbin)[:, None])

    noise = 0.5 + scatter(2 * pixels + 1)
    d = legval(height, np.sqrt(TRUE_POWER * power / (4 * np.pi)) @ modes)
    d += np.sqrt(12 * noise) * (scatter(2 * pixels + 2) - 0.5)

    signal = np.array([legval(directions @ directions.T, np.trim_zeros(row, "b") / (4 * np.pi)) for row in modes])
    inverse = np.linalg.inv(np.diag(noise) + np.tensordot(power, signal, 1))
    w = inverse @ signal
    z = inverse @ d
    gradient = (d @ w @ z - np.trace(w, axis1=1, axis2=2)) / 2
    hessian = np.einsum("bpq,cqp->bc", w, w, optimize=True) / 2 - (d @ w) @ (w @ z).T
    return np.asarray(-np.linalg.solve(hessian, gradient), dtype=np.float64)


def main() -> None:
    output = sys.stdin.read()
    print(output, end="")
    sizes = re.search(r"NPIX (\d+), NBIN (\d+)", output)
    found = np.array(re.findall(r"dC\[\d+\] = +(\S+)", output), dtype=float)
    if not sizes or len(found) != int(sizes[2]):
        sys.exit("check.py: standard input does not hold a whole result of madbench")
    error = np.abs(found / dense_step(int(sizes[1]), int(sizes[2])) - 1).max()
    print(f"largest relative difference from numpy: {error:.1e}")
    if not error <= TOLERANCE:
        sys.exit(f"check.py: that is more than {TOLERANCE}")


if __name__ == "__main__":
    main()
