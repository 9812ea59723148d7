"""Diagnosis from incomplete multi-modal cohorts."""

from importlib import import_module
from typing import Any

# Imported on first use: most workflow jobs need none of these, and each job is a new process.
_HOMES = {
    "Availability": "models.availability",
    "Boosting": "models.boosting",
    "CompleteCaseSVM": "models.complete",
    "CompleteCaseVAHL": "models.vahl_variants",
    "ElasticNetLogistic": "models.logistic",
    "EMImputedSVM": "models.imputed",
    "EuclideanVAHL": "models.vahl_variants",
    "IMSF": "models.imsf",
    "ISFS": "models.isfs",
    "KNNImputedSVM": "models.imputed",
    "MSC": "models.msc",
    "MultiKernelSVM": "models.complete",
    "SubsetEnsemble": "models.ensemble",
    "SVDImputedSVM": "models.imputed",
    "VAHL": "models.vahl",
    "VAHLPlus": "models.vahl_plus",
    "ZeroImputedSVM": "models.imputed",
    "solve_rgep": "spectral.solver",
    "sparse_codes": "hypergraph.codes",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'viewalign' has no attribute {name!r}")
    return getattr(import_module(f"viewalign.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
