"""Prints one core's DGEMM rate, by numpy's BLAS. `ipm calibrate` starts it once a rank."""

import os
import sys
import time

ORDER = 768
SECONDS = 1.0


def best_gflops() -> float:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"):
        os.environ[variable] = "1"
    import numpy as np  # only now, since BLAS reads the variables as it loads

    a, b, product = np.ones((3, ORDER, ORDER))
    times: list[float] = []
    while len(times) < 3 or sum(times) < SECONDS:
        start = time.perf_counter()
        np.matmul(a, b, out=product)
        times.append(time.perf_counter() - start)
    return 2 * ORDER**3 / min(times) / 1e9


if __name__ == "__main__":
    # In one write, so that the ranks' lines do not mix.
    sys.stdout.write(f"ipm-calibrate dgemm_gflops {best_gflops():.6g}\n")
