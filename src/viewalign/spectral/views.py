"""The three views of a spectral analysis, over the subjects who have the primary one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from viewalign.core.features import Features
from viewalign.preprocessing.adjustment import adjusted
from viewalign.preprocessing.scaling import Scaling
from viewalign.readers.connectomes import Connectomes
from viewalign.spectral.embeddings import Embedding, gep_embeddings, primary_embeddings
from viewalign.spectral.inputs import connectome_factor, for_everyone, principal_scores


@dataclass(frozen=True)
class SpectralViews:
    primary: Features
    secondary: Features | Connectomes
    supplementary: Features | None
    nuisance: Features | None = None  # covariates to regress out of every view

    def unfused(self, ps: Sequence[int]) -> Iterator[Embedding]:
        """The embeddings that have no rank r."""
        return primary_embeddings(self._scores(self.primary), self._for_everyone(self._secondary_scores), ps)

    def fused(
        self, r: int, ps: Sequence[int], ridges: Sequence[float], lams: Sequence[float], seed: int
    ) -> Iterator[Embedding]:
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
        kept = np.isin(subjects, self.primary.subjects)
        covariates = self.nuisance.rows(subjects[kept]) if self.nuisance else None
        return adjusted(rows[kept].reshape(kept.sum(), -1), covariates).reshape(-1, *rows.shape[1:])

    def _for_everyone(self, factor: np.ndarray) -> np.ndarray:
        return for_everyone(factor, np.isin(self.primary.subjects, self.secondary.subjects))
