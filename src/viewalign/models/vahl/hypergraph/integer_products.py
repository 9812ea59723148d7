"""Every point's inner product with two vectors, in 16-bit integers.

Processors multiply and add pairs of these in one instruction, at twice the rate of single precision and from half
the memory. Numba does not find that instruction, so the innermost block is written in LLVM's portable vector code.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

POINTS_PER_BLOCK = 32  # their two sums fill eight vector registers
LENGTH = 32000  # a vector this long fits in 16 bits once rounded, and its inner product with another in 32


def in_blocks(rounded: np.ndarray) -> np.ndarray:
    """Points with an even number of whole coordinates, as blocks x pairs of coordinates x points x 2."""
    padded = np.pad(rounded.astype(np.int16), ((0, -len(rounded) % POINTS_PER_BLOCK), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, POINTS_PER_BLOCK, rounded.shape[1] // 2, 2).transpose(0, 2, 1, 3))


def _block_products(typing_context: Any, blocks: Any, block: Any, vectors: Any, products: Any) -> Any:
    """Fill one `block`'s columns of `products` (2 x points, int32), for the two rows of `vectors` (int16)."""
    half, whole = ir.IntType(16), ir.IntType(32)
    sums, pairs = ir.VectorType(whole, POINTS_PER_BLOCK), ir.VectorType(half, 2 * POINTS_PER_BLOCK)
    terms = ir.VectorType(whole, 2 * POINTS_PER_BLOCK)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(argument: int, kind: Any, *indices: Any) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, values[argument])
            place = [cgutils.intp_t(index) if isinstance(index, int) else index for index in indices]
            pointer = cgutils.get_item_pointer(context, builder, signature.args[argument], array, place)
            return builder.bitcast(pointer, kind.as_pointer())

        def picked(vector: Any, positions: Any) -> Any:
            return builder.shuffle_vector(vector, vector, ir.VectorType(whole, len(positions))(list(positions)))

        n_pairs = builder.extract_value(context.make_array(blocks)(context, builder, values[0]).shape, 1)
        totals = [cgutils.alloca_once_value(builder, sums(None)) for _ in range(2)]
        with cgutils.for_range(builder, n_pairs) as loop:
            points = builder.sext(builder.load(address(0, pairs, values[1], loop.index, 0, 0), align=2), terms)
            for row, total in enumerate(totals):
                pair = builder.load(address(2, whole, row, builder.add(loop.index, loop.index)), align=2)
                repeated = picked(builder.insert_element(sums(ir.Undefined), pair, whole(0)), [0] * POINTS_PER_BLOCK)
                product = builder.mul(points, builder.sext(builder.bitcast(repeated, pairs), terms))
                first, second = (picked(product, range(start, 2 * POINTS_PER_BLOCK, 2)) for start in (0, 1))
                builder.store(builder.add(builder.load(total), builder.add(first, second)), total)
        column = builder.mul(values[1], cgutils.intp_t(POINTS_PER_BLOCK))
        for row, total in enumerate(totals):
            builder.store(builder.load(total), address(3, sums, row, column), align=4)
        return context.get_dummy_value()

    return types.none(types.int16[:, :, :, ::1], types.intp, types.int16[:, ::1], types.int32[:, ::1]), emit


block_products: Any = intrinsic(_block_products)
