"""The compiled loop in which VAHC spends most of its time."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, fastmath={"contract"})
def multiply(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, dense: np.ndarray) -> np.ndarray:
    """A CSR matrix times `dense`, four entries of a row a pass."""
    width = dense.shape[1]
    product = np.zeros((len(indptr) - 1, width))
    for row in range(len(product)):
        at, stop = indptr[row], indptr[row + 1]
        while at + 4 <= stop:
            a, b, c, d = indices[at], indices[at + 1], indices[at + 2], indices[at + 3]
            wa, wb, wc, wd = data[at], data[at + 1], data[at + 2], data[at + 3]
            for j in range(width):
                product[row, j] += wa * dense[a, j] + wb * dense[b, j] + wc * dense[c, j] + wd * dense[d, j]
            at += 4
        for rest in range(at, stop):
            a, wa = indices[rest], data[rest]
            for j in range(width):
                product[row, j] += wa * dense[a, j]
    return product
