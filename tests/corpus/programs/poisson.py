"""poisson.py SIDE SOLVES [uneven] [one-assembler] [text|binary]: solves Poisson's equation with PETSc."""

import sys

import numpy as np
from petsc4py import PETSc

side, solves = int(sys.argv[1]), int(sys.argv[2])
rank, unknowns = PETSc.COMM_WORLD.rank, side * side
first_share = unknowns // (10 if "uneven" in sys.argv else 2)
own = unknowns - first_share if rank else first_share
matrix = PETSc.Mat().createAIJ(((own, unknowns), (own, unknowns)), nnz=(5, 2))


def assemble() -> None:
    rows = range(*matrix.getOwnershipRange())
    if "one-assembler" in sys.argv:
        rows = range(0 if rank else unknowns)
    for row in rows:
        columns = [it for it in (row - side, row - 1, row + 1, row + side) if 0 <= it < unknowns]
        matrix.setValues(row, [row, *columns], [4.0] + [-1.0] * len(columns))
    matrix.assemble()


assemble()
solution, source = matrix.createVecs()
source.array[:] = np.random.default_rng(rank).random(own)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
solver.setTolerances(rtol=1e-30, max_it=40)
viewers = {"text": PETSc.Viewer().createASCII, "binary": PETSc.Viewer().createBinary}
outputs = [create(f"solution.{name}", "w") for name, create in viewers.items() if name in sys.argv]
for _ in range(solves):
    solver.solve(source, solution)
    for output in outputs:
        solution.view(output)
