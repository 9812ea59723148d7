"""A number type for compiled code that holds one double for each of a few problems, in vector registers.

A sparse product spends most of its time fetching indices, which problems can share. Numba does not vectorise
so short a loop over problems, hence this type. It has + - * / < > >= & | abs and the functions below, and a plain
number mixes with it. Every operation acts lane by lane, so no lane's result depends on another's.

The functions' bodies say what they do, and are what runs outside compiled code.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from viewalign.models.vahl.vahc.state import LANES

Lanes: TypeAlias = np.ndarray
Mask: TypeAlias = np.ndarray
# For functions that allocate nothing and that only compiled code calls. Without reference counts, passing a tuple
# of arrays is free, and without wrappers for Python, compiling is quicker.
_INNER: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
compiled = njit(error_model="numpy", forceinline=True, **_INNER)


def load(rows: np.ndarray, row: int) -> Lanes:
    """One row of a C-ordered array of doubles that is `LANES` wide."""
    return rows[row].copy()


def store(rows: np.ndarray, row: int, value: Lanes | float) -> None:
    """Overwrite one row of such an array."""
    rows[row] = value


@compiled
def store_where(mask: Mask, rows: np.ndarray, row: int, value: Lanes) -> None:
    """Overwrite the row only in the lanes where `mask` holds."""
    store(rows, row, where(mask, value, load(rows, row)))


def filled(value: float) -> Lanes:
    """`value` in every lane."""
    return np.full(LANES, value)


def where(mask: Mask, chosen: Lanes | float, other: Lanes | float) -> Lanes:
    """`chosen` in the lanes where `mask` holds, and `other` in the rest."""
    return np.where(mask, chosen, other)


def least(a: Lanes, b: Lanes | float) -> Lanes:
    """The smaller, lane by lane."""
    return np.where(a < b, a, b)


def greatest(a: Lanes, b: Lanes | float) -> Lanes:
    """The larger, lane by lane."""
    return np.where(a > b, a, b)


def sqrt(value: Lanes) -> Lanes:
    """The square root of each lane."""
    return np.sqrt(value)


def anywhere(mask: Mask) -> bool:
    """Whether `mask` holds in any lane."""
    return bool(mask.any())


class _Vector(types.Type):
    """Numba's name for `Lanes` or `Mask`."""


_LANES, _MASK, _ROWS = _Vector("lanes"), _Vector("mask"), types.float64[:, ::1]
_DOUBLES, _BITS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(1), LANES)


@register_model(_Vector)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _DOUBLES if kind == _LANES else _BITS)


def _define(function: Callable[..., Any], result: Any, takes: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """Compile calls of `function` to the instructions of `emit(builder, *arguments)`."""

    def fits(given: Any, wanted: Any) -> bool:
        if wanted is types.Integer:
            return isinstance(given, types.Integer)
        return bool(given == wanted) or (wanted == _LANES and isinstance(given, types.Float | types.Integer))

    def result_type(a: Any, b: Any = None, c: Any = None) -> Any:
        given = [kind for kind in (a, b, c) if kind is not None]
        ours = function.__module__ == __name__ or any(isinstance(kind, _Vector) for kind in given)
        return result if ours and len(given) == len(takes) and all(map(fits, given, takes)) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = []
        for value, given, wanted in zip(values, signature.args, takes, strict=True):
            if wanted == _ROWS:
                arguments.append(context.make_array(given)(context, builder, value).data)
            elif wanted is types.Integer:
                arguments.append(context.cast(builder, value, given, types.intp))
            elif given == wanted:
                arguments.append(value)
            else:
                arguments.append(_broadcast(builder, context.cast(builder, value, given, types.float64)))
        emitted = emit(builder, *arguments)
        return context.get_dummy_value() if result == types.none else emitted

    type_callable(function)(lambda _: result_type)
    if function.__module__ == __name__:
        lower_builtin(function, types.VarArg(types.Any))(lower)
    else:  # Python's own operators must keep their meaning for plain numbers
        lower_builtin(function, *takes)(lower)
        if takes == (_LANES, _LANES):
            lower_builtin(function, _LANES, types.Number)(lower)
            lower_builtin(function, types.Number, _LANES)(lower)


def _broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_DOUBLES(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(builder: Any, data: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(data, _DOUBLES.as_pointer()), [row])


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(_DOUBLES, [_DOUBLES])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64"), [value])

    return emit


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"])


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _choice(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _any(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(LANES)(0))


_PAIR, _ROW = (_LANES, _LANES), (_ROWS, types.Integer)
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _LANES, _PAIR, _arithmetic(_instruction))
    _define(getattr(operator, f"i{_name}"), _LANES, _PAIR, _arithmetic(_instruction))
for _name, _sign in {"lt": "<", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _MASK, _PAIR, _comparison(_sign))
_define(operator.and_, _MASK, (_MASK, _MASK), lambda builder, a, b: builder.and_(a, b))
_define(operator.or_, _MASK, (_MASK, _MASK), lambda builder, a, b: builder.or_(a, b))
_define(abs, _LANES, (_LANES,), _llvm("fabs"))
_define(sqrt, _LANES, (_LANES,), _llvm("sqrt"))
_define(least, _LANES, _PAIR, _choice("<"))
_define(greatest, _LANES, _PAIR, _choice(">"))
_define(filled, _LANES, (_LANES,), lambda _, value: value)
_define(where, _LANES, (_MASK, *_PAIR), lambda builder, mask, a, b: builder.select(mask, a, b))
_define(anywhere, types.boolean, (_MASK,), _any)
_define(load, _LANES, _ROW, lambda builder, data, row: builder.load(_address(builder, data, row), align=8))
_define(
    store,
    types.none,
    (*_ROW, _LANES),
    lambda builder, data, row, value: builder.store(value, _address(builder, data, row), align=8),
)
