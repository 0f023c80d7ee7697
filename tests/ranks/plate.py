"""Run by test_mpi.py on three ranks, of which the last has no rows."""

import numpy as np
import pytest
import roost
import scipy.sparse
from mpi4py import MPI
from scipy.sparse.linalg import spsolve

comm = MPI.COMM_WORLD
line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(40, 40))
A, b = scipy.sparse.csr_array(scipy.sparse.kronsum(line, line)), np.linspace(0, 1, 1600)
own = slice(*[0, 700, 1600, 1600][comm.rank : comm.rank + 2])
solver = roost.Solver(roost.Matrix(A[own], comm=comm))
assert solver.matrix.first_row == own.start
A[700, 700] = 8
if comm.rank == 1:
    solver.matrix[700, 700] = 8
x = np.concatenate(comm.allgather(solver.solve(b[own])))
np.testing.assert_allclose(x, spsolve(A.tocsc(), b), rtol=1e-6)
with pytest.raises(roost.InputError, match="shape"):
    solver.solve(b[own] if comm.rank else b)
if comm.rank == 0:
    print("right")
