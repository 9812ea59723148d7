"""The three inputs of a spectral analysis, over the subjects who have the primary one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.preprocessing.scaling import Scaling
from viewalign.preprocessing.steps import preprocess_together
from viewalign.readers.connectomes import Connectomes
from viewalign.spectral.embeddings import Embedding, gep_embeddings, primary_embeddings
from viewalign.spectral.matrices import connectome_factor, for_everyone, principal_scores


@dataclass(frozen=True)
class SpectralInputs:
    """`primary` gives M, `secondary` D and `supplementary` alpha. Each is preprocessed for any `adjusters`."""

    primary: Features
    secondary: Features | Connectomes
    supplementary: Features | None
    adjusters: Mapping[str, Features] = field(default_factory=dict)  # as `Cohort.of` takes them

    def unfused(self, ps: Sequence[int]) -> Iterator[Embedding]:
        """The embeddings that have no rank r, in each of the dimensions `ps`."""
        return primary_embeddings(self._scores(self.primary), self._for_everyone(self._secondary_scores), ps)

    def fused(
        self, r: int, ps: Sequence[int], ridges: Sequence[float], lams: Sequence[float], seed: int
    ) -> Iterator[Embedding]:
        """GEP and R-GEP with the secondary input at rank `r`. The other arguments are those of `gep_embeddings`."""
        if isinstance(self.secondary, Connectomes):
            factor = connectome_factor(self._shared(self.secondary.matrices, self.secondary.subjects), r, seed)
        else:
            factor = np.pad(self._secondary_scores, [(0, 0), (0, r)])[:, :r]
        extra = None
        if self.supplementary:
            subset = np.flatnonzero(np.isin(self.primary.subjects, self.supplementary.subjects))
            extra = subset, self._scores(self.supplementary)[:, 0]
        return gep_embeddings(self._scores(self.primary), self._for_everyone(factor), extra, ps, ridges, lams, seed)

    @cached_property
    def _secondary_scores(self) -> np.ndarray:
        if isinstance(self.secondary, Features):
            return self._scores(self.secondary)
        matrices = self._shared(self.secondary.matrices, self.secondary.subjects)
        edges = matrices[:, *np.triu_indices(matrices.shape[1])]
        return principal_scores(edges - edges.mean(axis=0))  # edges share one unit, as in the CP fit

    def _scores(self, features: Features) -> np.ndarray:
        values = self._shared(features.by_name().values, features.subjects)
        return principal_scores(Scaling.fit(values).filled(values))

    def _shared(self, rows: np.ndarray, subjects: np.ndarray) -> np.ndarray:
        """The preprocessed `rows` of those `subjects` who also have the primary input."""
        kept = np.isin(subjects, self.primary.subjects)
        cohort = Cohort.of(subjects[kept], self.adjusters)
        cohort = replace(cohort, modalities={"input": rows[kept].reshape(kept.sum(), -1)})
        return preprocess_together(cohort).reshape(-1, *rows.shape[1:])

    def _for_everyone(self, factor: np.ndarray) -> np.ndarray:
        return for_everyone(factor, np.isin(self.primary.subjects, self.secondary.subjects))
