"""Every method that a config can name: what it serves, its default grid, and its size limits.

This is all that a plan needs to know, so no estimator is imported until one is asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from viewalign.core.limits import MOST_SUBJECTS, MOST_SUBJECTS_IN_PAIRS
from viewalign.core.target import CATEGORICAL, EVERY_KIND, Numeric, Target, TimeToEvent, TwoClasses

if TYPE_CHECKING:
    from viewalign.models.base import Method


@dataclass(frozen=True)
class Entry:
    """A method as a config names it.

    Attributes
    ----------
    home, settings : its class, as `module.Class` within this package; and any arguments besides the defaults.
    description : a phrase for the report.
    grid : the values to try for each setting, or a function that gives them from the number of modalities.
    serves : the kinds of target.
    complete_cases_only : as its class says.
    most_subjects, most_features : in a task.
    """

    home: str
    description: str
    grid: Mapping[str, Sequence[Any] | Callable[[int], Sequence[Any]]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    serves: tuple[str, ...] = (TwoClasses.kind,)
    complete_cases_only: bool = False
    most_subjects: int = MOST_SUBJECTS_IN_PAIRS
    most_features: int | None = None

    @property
    def estimator(self) -> "Method":
        """With its default settings."""
        module, _, name = self.home.rpartition(".")
        return getattr(import_module(f"viewalign.models.{module}"), name)(**self.settings)

    def can_serve(self, target: Target) -> bool:
        """Whether it can learn this kind of outcome."""
        return target.kind in self.serves

    def default_grid(self, n_modalities: int) -> dict[str, list[Any]]:
        """The grid for a study with this many modalities."""
        return {name: list(values(n_modalities) if callable(values) else values) for name, values in self.grid.items()}

    def exceeded_limit(self, subjects: int, features: int) -> str | None:
        """A phrase for the limit that a task of this size is over, if there is one."""
        if subjects > self.most_subjects:
            return f"{self.most_subjects:,} subjects"
        return f"{self.most_features:,} features" if self.most_features and features > self.most_features else None


def simplex_grid(n_modalities: int, most: int = 70) -> list[tuple[float, ...]]:
    """Kernel weights to try: sets that sum to 1, the most even first.

    They go in steps of 0.1 or, with many modalities, in the finest that give at most `most` sets. Equal weights
    are always added.
    """
    steps = 10
    while steps > 1 and comb(steps + n_modalities - 1, steps) > most:
        steps -= 1
    draws = combinations_with_replacement(range(n_modalities), steps)
    points = [tuple((np.bincount(draw, minlength=n_modalities) / steps).tolist()) for draw in draws]
    equal = (1 / n_modalities,) * n_modalities
    return sorted({*points, equal}, key=lambda point: (np.var(point).round(9), point))


def _decades(low: int, high: int) -> list[float]:
    return [float(f"1e{power}") for power in range(low, high + 1)]


LAM = {"lam": _decades(-3, 4)}
VAHC = {"mu": _decades(-3, 4)} | LAM
SVM = {"C": _decades(-4, 0)}
FILTER = {"n_features": [5, 10, 20, 40, 80]}
GROUP_LASSO = {"fraction": sorted([*_decades(-5, 1), 0.03, 0.2, 0.4], reverse=True)}

METHODS = {
    "vahl_plus": Entry(
        "plus.estimator.VAHLPlus",
        "additive Gaussian processes of each modality and of all, blended and calibrated",
        serves=EVERY_KIND,
        most_subjects=MOST_SUBJECTS,
    ),
    "vahl": Entry("vahl.estimator.VAHL", "view-aligned hypergraph learning", VAHC, serves=CATEGORICAL),
    "vahl_euclidean": Entry(
        "vahl.variants.EuclideanVAHL", "VAHL with nearest-neighbour hyperedges", VAHC, serves=CATEGORICAL
    ),
    "vahl_unaligned": Entry(
        "vahl.estimator.VAHL", "VAHL without its alignment term", LAM, {"mu": 0.0}, serves=CATEGORICAL
    ),
    "zero": Entry("rivals.imputed.ZeroImputedSVM", "mean imputation and a linear SVM", SVM),
    "knn": Entry(
        "rivals.imputed.KNNImputedSVM",
        "nearest-neighbour imputation and a linear SVM",
        {"k": [3, 5, 7, 9, 11, 15, 20]} | SVM,
    ),
    "em": Entry("rivals.imputed.EMImputedSVM", "regularised EM imputation and a linear SVM", SVM, most_features=5000),
    "svd": Entry(
        "rivals.imputed.SVDImputedSVM", "low-rank imputation and a linear SVM", {"rank": [5, 10, 15, 20, 25, 30]} | SVM
    ),
    "ensemble_1": Entry(
        "rivals.ensemble.SubsetEnsemble", "one LDA a view, weighted by training error", FILTER, {"fusion": "error"}
    ),
    "ensemble_2": Entry(
        "rivals.ensemble.SubsetEnsemble", "one LDA a view, weighted equally", FILTER, {"fusion": "equal"}
    ),
    "imsf_1": Entry(
        "rivals.imsf.IMSF", "multi-source feature learning with squared loss", GROUP_LASSO, {"loss": "squared"}
    ),
    "imsf_2": Entry(
        "rivals.imsf.IMSF", "multi-source feature learning with logistic loss", GROUP_LASSO, {"loss": "logistic"}
    ),
    "isfs": Entry("rivals.isfs.ISFS", "source-feature selection and a random forest", {"fraction": [0.3, 0.1, 0.01]}),
    "msc": Entry(
        "rivals.msc.MSC", "matrix shrinkage and completion", {"fraction": [0.3, 0.1], "nuclear": [0.3, 0.1, 0.03]}
    ),
    "svm": Entry("rivals.complete.CompleteCaseSVM", "a linear SVM on complete cases", SVM, complete_cases_only=True),
    "mk_svm": Entry(
        "rivals.complete.MultiKernelSVM",
        "a multi-kernel SVM on complete cases",
        {"weights": simplex_grid, "C": _decades(-2, 1)},
        complete_cases_only=True,
    ),
    "vahl_complete": Entry(
        "vahl.variants.CompleteCaseVAHL", "VAHL on complete cases", LAM, serves=CATEGORICAL, complete_cases_only=True
    ),
    "logistic": Entry(
        "rivals.logistic.ElasticNetLogistic",
        "elastic-net logistic regression",
        {"C": _decades(-3, 1), "l1_ratio": [0.0, 0.5]},
        serves=CATEGORICAL,
        most_subjects=MOST_SUBJECTS,
    ),
    "ridge": Entry(
        "rivals.linear.Ridge",
        "ridge regression",
        {"C": _decades(-5, 1)},
        serves=(Numeric.kind,),
        most_subjects=MOST_SUBJECTS,
    ),
    "cox": Entry(
        "rivals.linear.Cox",
        "Cox regression with a ridge penalty",
        {"C": _decades(-4, 0)},
        serves=(TimeToEvent.kind,),
        most_subjects=MOST_SUBJECTS,
    ),
    "boosting": Entry(
        "rivals.boosting.Boosting",
        "gradient-boosted trees",
        {"max_depth": [1, 3], "max_iter": [40, 150]},
        serves=EVERY_KIND,
        most_subjects=MOST_SUBJECTS,
    ),
    **{
        name: Entry(home, f"a control that sees only {what}", serves=EVERY_KIND, most_subjects=MOST_SUBJECTS)
        for name, home, what in (
            ("availability", "rivals.availability.Availability", "which values a subject has"),
            ("covariates", "rivals.linear.PlainLinear", "the covariates"),
            ("site", "rivals.linear.PlainLinear", "the site"),
        )
    },
}
CONTROLS = ("availability", "covariates", "site")

# What a user's own grid may hold for each setting.
SETTING_TYPES: dict[str, Any] = {
    "mu": Annotated[float, Field(ge=0, le=1e6)],
    "lam": Annotated[float, Field(ge=0, le=1e12)],
    "l1_ratio": Annotated[float, Field(ge=0, le=1)],
    **dict.fromkeys(["C", "fraction", "nuclear"], Annotated[float, Field(gt=0, le=1e12)]),
    **dict.fromkeys(["k", "rank", "n_features", "max_depth", "max_iter"], Annotated[int, Field(ge=1)]),
}
