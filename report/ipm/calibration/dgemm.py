"""Prints one core's DGEMM rate, by numpy's BLAS. `ipm calibrate` starts it once per rank."""

import os
import sys
import time

ORDER = 768
SECONDS = 1.0


def measure() -> dict[str, float]:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"):
        os.environ[variable] = "1"
    import numpy as np  # only now, since BLAS reads the variables as it loads

    a, b, product = np.ones((3, ORDER, ORDER))
    times: list[float] = []
    cpu_before_s = time.thread_time()
    while len(times) < 3 or sum(times) < SECONDS:
        start = time.perf_counter()
        np.matmul(a, b, out=product)
        times.append(time.perf_counter() - start)
    return {"dgemm_gflops": 2e-9 * ORDER**3 / min(times), "cpu_share": (time.thread_time() - cpu_before_s) / sum(times)}


if __name__ == "__main__":
    # In one write, so that the ranks' lines do not mix.
    sys.stdout.write("".join(f"ipm-calibrate {name} {value:.6g}\n" for name, value in measure().items()))
