"""Every method that a config can name, with its default grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from viewalign.models.base import Method
from viewalign.models.imputed import ZeroImputedSVM
from viewalign.models.logistic import ElasticNetLogistic
from viewalign.models.vahl import VAHL


@dataclass(frozen=True)
class Entry:
    estimator: Method
    grid: Mapping[str, Sequence[float]]
    description: str


def _decades(low: int, high: int) -> list[float]:
    return [float(f"1e{power}") for power in range(low, high + 1)]


VAHL_GRID = {"mu": _decades(-3, 4), "lam": _decades(-3, 4)}
SVM_GRID = {"C": _decades(-4, 1)}

METHODS = {
    "vahl": Entry(VAHL(), VAHL_GRID, "view-aligned hypergraph learning"),
    "zero": Entry(ZeroImputedSVM(), SVM_GRID, "mean imputation and a linear SVM"),
    "logistic": Entry(
        ElasticNetLogistic(), {"C": _decades(-3, 1), "l1_ratio": [0.0, 0.5]}, "elastic-net logistic regression"
    ),
}

# What a user's own grid may hold for each setting.
SETTING_TYPES: dict[str, Any] = {
    "mu": Annotated[float, Field(ge=0, le=1e6)],
    "lam": Annotated[float, Field(ge=0, le=1e12)],
    "C": Annotated[float, Field(gt=0, le=1e12)],
    "l1_ratio": Annotated[float, Field(ge=0, le=1)],
}
