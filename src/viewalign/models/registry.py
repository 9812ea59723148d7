"""Every method that a config can name, with its default grid."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from viewalign.models.base import Method
from viewalign.models.plus.estimator import VAHLPlus
from viewalign.models.rivals.availability import Availability
from viewalign.models.rivals.boosting import Boosting
from viewalign.models.rivals.complete import CompleteCaseSVM, MultiKernelSVM, simplex_grid
from viewalign.models.rivals.ensemble import SubsetEnsemble
from viewalign.models.rivals.imputed import EMImputedSVM, KNNImputedSVM, SVDImputedSVM, ZeroImputedSVM
from viewalign.models.rivals.imsf import IMSF
from viewalign.models.rivals.isfs import ISFS
from viewalign.models.rivals.linear import Cox, PlainLinear, Ridge
from viewalign.models.rivals.logistic import ElasticNetLogistic
from viewalign.models.rivals.msc import MSC
from viewalign.models.vahl.estimator import VAHL
from viewalign.models.vahl.variants import CompleteCaseVAHL, EuclideanVAHL


@dataclass(frozen=True)
class Entry:
    """A method as a config names it.

    Attributes
    ----------
    estimator : with its default settings.
    description : a phrase for the report.
    grid : the values to try for each setting, or a function that gives them from the number of modalities.
    """

    estimator: Method
    description: str
    grid: Mapping[str, Sequence[Any] | Callable[[int], Sequence[Any]]]

    def default_grid(self, n_modalities: int) -> dict[str, list[Any]]:
        """The grid for a study with this many modalities."""
        return {name: list(values(n_modalities) if callable(values) else values) for name, values in self.grid.items()}


def _decades(low: int, high: int) -> list[float]:
    return [float(f"1e{power}") for power in range(low, high + 1)]


LAM = {"lam": _decades(-3, 4)}
VAHC = {"mu": _decades(-3, 4)} | LAM
SVM = {"C": _decades(-4, 0)}
FILTER = {"n_features": [5, 10, 20, 40, 80]}
GROUP_LASSO = {"fraction": sorted([*_decades(-5, 1), 0.03, 0.2, 0.4], reverse=True)}

METHODS = {
    "vahl_plus": Entry(
        VAHLPlus(), "additive Gaussian processes of each modality and of all, blended and calibrated", {}
    ),
    "vahl": Entry(VAHL(), "view-aligned hypergraph learning", VAHC),
    "vahl_euclidean": Entry(EuclideanVAHL(), "VAHL with nearest-neighbour hyperedges", VAHC),
    "vahl_unaligned": Entry(VAHL(mu=0.0), "VAHL without its alignment term", LAM),
    "zero": Entry(ZeroImputedSVM(), "mean imputation and a linear SVM", SVM),
    "knn": Entry(
        KNNImputedSVM(), "nearest-neighbour imputation and a linear SVM", {"k": [3, 5, 7, 9, 11, 15, 20]} | SVM
    ),
    "em": Entry(EMImputedSVM(), "regularised EM imputation and a linear SVM", SVM),
    "svd": Entry(SVDImputedSVM(), "low-rank imputation and a linear SVM", {"rank": [5, 10, 15, 20, 25, 30]} | SVM),
    "ensemble_1": Entry(SubsetEnsemble(fusion="error"), "one LDA a view, weighted by training error", FILTER),
    "ensemble_2": Entry(SubsetEnsemble(fusion="equal"), "one LDA a view, weighted equally", FILTER),
    "imsf_1": Entry(IMSF(loss="squared"), "multi-source feature learning with squared loss", GROUP_LASSO),
    "imsf_2": Entry(IMSF(loss="logistic"), "multi-source feature learning with logistic loss", GROUP_LASSO),
    "isfs": Entry(ISFS(), "source-feature selection and a random forest", {"fraction": [0.3, 0.1, 0.01]}),
    "msc": Entry(MSC(), "matrix shrinkage and completion", {"fraction": [0.3, 0.1], "nuclear": [0.3, 0.1, 0.03]}),
    "svm": Entry(CompleteCaseSVM(), "a linear SVM on complete cases", SVM),
    "mk_svm": Entry(
        MultiKernelSVM(), "a multi-kernel SVM on complete cases", {"weights": simplex_grid, "C": _decades(-2, 1)}
    ),
    "vahl_complete": Entry(CompleteCaseVAHL(), "VAHL on complete cases", LAM),
    "logistic": Entry(
        ElasticNetLogistic(), "elastic-net logistic regression", {"C": _decades(-3, 1), "l1_ratio": [0.0, 0.5]}
    ),
    "ridge": Entry(Ridge(), "ridge regression", {"C": _decades(-5, 1)}),
    "cox": Entry(Cox(), "Cox regression with a ridge penalty", {"C": _decades(-4, 0)}),
    "boosting": Entry(Boosting(), "gradient-boosted trees", {"max_depth": [1, 3], "max_iter": [40, 150]}),
    "availability": Entry(Availability(), "a control that sees only which values a subject has", {}),
    "covariates": Entry(PlainLinear(), "a control that sees only the covariates", {}),
    "site": Entry(PlainLinear(), "a control that sees only the site", {}),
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
