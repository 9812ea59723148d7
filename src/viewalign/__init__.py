"""Diagnosis from incomplete multi-modal cohorts."""

from importlib import import_module
from typing import Any

# Imported on first use: most workflow jobs need none of these, and each job is a new process.
_HOMES = {
    "Availability": "models.rivals.availability",
    "Boosting": "models.rivals.boosting",
    "CompleteCaseSVM": "models.rivals.complete",
    "CompleteCaseVAHL": "models.vahl.variants",
    "ElasticNetLogistic": "models.rivals.logistic",
    "EMImputedSVM": "models.rivals.imputed",
    "EuclideanVAHL": "models.vahl.variants",
    "IMSF": "models.rivals.imsf",
    "ISFS": "models.rivals.isfs",
    "KNNImputedSVM": "models.rivals.imputed",
    "MSC": "models.rivals.msc",
    "MultiKernelSVM": "models.rivals.complete",
    "SubsetEnsemble": "models.rivals.ensemble",
    "SVDImputedSVM": "models.rivals.imputed",
    "VAHL": "models.vahl.estimator",
    "VAHLPlus": "models.plus.estimator",
    "ZeroImputedSVM": "models.rivals.imputed",
    "solve_rgep": "spectral.solver",
    "sparse_codes": "models.vahl.hypergraph.codes",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'viewalign' has no attribute {name!r}")
    return getattr(import_module(f"viewalign.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
