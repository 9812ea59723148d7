"""Diagnosis from incomplete multi-modal cohorts."""

from importlib import import_module
from typing import Any

# Each public name's module. They are imported on first use: most jobs need none of them, and each is a new process.
HOMES = {
    "run_study": "api",
    "Results": "results",
    "load_model": "model",
    "Model": "model",
    "InputError": "core.errors",
    "VAHLPlus": "models.plus.estimator",
    "VAHL": "models.vahl.estimator",
    "CompleteCaseVAHL": "models.vahl.variants",
    "EuclideanVAHL": "models.vahl.variants",
    "Availability": "models.rivals.availability",
    "Boosting": "models.rivals.boosting",
    "CompleteCaseSVM": "models.rivals.complete",
    "ElasticNetLogistic": "models.rivals.logistic",
    "EMImputedSVM": "models.rivals.imputed",
    "IMSF": "models.rivals.imsf",
    "ISFS": "models.rivals.isfs",
    "KNNImputedSVM": "models.rivals.imputed",
    "MSC": "models.rivals.msc",
    "MultiKernelSVM": "models.rivals.complete",
    "SubsetEnsemble": "models.rivals.ensemble",
    "SVDImputedSVM": "models.rivals.imputed",
    "ZeroImputedSVM": "models.rivals.imputed",
    "solve_rgep": "spectral.solver",
    "sparse_codes": "models.vahl.hypergraph.codes",
}
__all__ = list(HOMES)


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'viewalign' has no attribute {name!r}")
    return getattr(import_module(f"viewalign.{HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
