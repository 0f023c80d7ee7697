"""What the Python code in the docs takes for granted: a small system, and some changes to it."""

import numpy as np
import scipy.sparse

n = 100
A = scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(n, n), format="csr")
b = np.ones(n)
positions = np.array([0, 3])  # of the entries (rows, cols)
rows = cols = np.array([0, 1])
values = np.array([3.0, 4.0])
