"""Importing this does, once, what most jobs would otherwise each begin with. See `forking`."""

import gc
from importlib import import_module

MODULES = (
    "snakemake.iocontainers",
    "snakemake.logging",
    "viewalign.orchestration.jobs",
    "viewalign.orchestration.runtime",
    "viewalign.models.rivals.availability",
    "viewalign.models.rivals.logistic",
    "viewalign.models.vahl.estimator",
    "viewalign.models.vahl.hypergraph.codes",
    "viewalign.models.vahl.vahc.rounds",
)

gc.disable()  # importing makes no garbage
for name in MODULES:
    import_module(name)
import_module("numba.core.registry").cpu_target.target_context.refresh()  # the first call of any compiled function
gc.freeze()
gc.enable()
