"""The label-free part of VAHL, as a piece of work of its own."""

from collections.abc import Mapping
from dataclasses import dataclass

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.views import View
from viewalign.models.vahl.hypergraph.builders import HypergraphBuilder
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.preprocessing.steps import preprocess_together


@dataclass(frozen=True)
class HypergraphJob:
    """One `view`'s hypergraph for one `task`, drawn by `builder`. `cohort` is the view's members, without features."""

    task: str
    view: View
    cohort: Cohort
    builder: HypergraphBuilder

    @property
    def key(self) -> tuple[str, str, View]:
        """Equal for the jobs of methods that can share the result."""
        return self.task, self.builder.folder, self.view

    def run(self, features: Mapping[str, Features], threads: int = 1) -> Hypergraph:
        """`features` has at least the view's modalities."""
        cohort = self.cohort.with_features({name: features[name] for name in self.view})
        return self.builder.build(preprocess_together(cohort), threads)
