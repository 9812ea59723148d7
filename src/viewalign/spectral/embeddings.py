"""The embeddings of the five methods that the poster compares."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import numpy as np

from viewalign.core.files import write_arrays
from viewalign.spectral.matrices import dissimilarity, matched
from viewalign.spectral.problem import Pencil, Problem
from viewalign.spectral.solver import solve

METHOD_ORDER = ("Baseline", "PCA", "PCA-avg", "GEP", "R-GEP")


@dataclass(frozen=True)
class Embedding:
    """`V`, subjects x p, by one `method`.

    Attributes
    ----------
    settings : whichever of p, r, ridge and lam the method has.
    history, stopped : the solver's course and why it ended, as in `RGEPResult`.
    """

    method: str
    settings: dict[str, float]
    V: np.ndarray
    history: list[float] = field(default_factory=list)
    stopped: str = "converged"

    @property
    def name(self) -> str:
        """Such as GEP_p3_r5_ridge0.1."""
        return "_".join([self.method, *(f"{key}{value:g}" for key, value in self.settings.items())])


@dataclass(frozen=True)
class Embeddings:
    """Some `embeddings` of the same `subjects`, who are in the order of their IDs."""

    subjects: np.ndarray
    embeddings: list[Embedding]

    def save(self, path: str | Path) -> None:
        """Each embedding is an array under its name, with rows as in `subject_id`; `index` describes them."""
        index = [
            {
                "name": each.name,
                "method": each.method,
                "settings": each.settings,
                "convergence": {"history": each.history, "stopped": each.stopped},
            }
            for each in self.embeddings
        ]
        arrays = {each.name: each.V for each in self.embeddings}
        write_arrays(path, subject_id=self.subjects, index=json.dumps(index), **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Embeddings":
        """Read what `save` wrote."""
        with np.load(path) as stored:
            embeddings = [
                Embedding(entry["method"], entry["settings"], stored[entry["name"]], **entry["convergence"])
                for entry in json.loads(str(stored["index"]))
            ]
            return cls(stored["subject_id"], embeddings)


def embeddings_of(batches: Iterable[Embeddings], subjects: np.ndarray) -> list[Embedding]:
    """Every embedding, with just the rows of these subjects, who must all have the primary input."""
    return [
        replace(each, V=each.V[np.searchsorted(batch.subjects, subjects)])
        for batch in batches
        for each in batch.embeddings
    ]


def primary_embeddings(primary: np.ndarray, secondary: np.ndarray, ps: Sequence[int]) -> Iterator[Embedding]:
    """Baseline, PCA and PCA-avg in each of the dimensions `ps`, from the two inputs' principal scores."""
    yield Embedding("Baseline", {}, primary)
    averaged = np.linalg.svd(np.hstack([primary, secondary]), full_matrices=False)[0]
    for p in ps:
        yield Embedding("PCA", {"p": p}, primary[:, :p] / np.linalg.norm(primary[:, :p], axis=0))
        yield Embedding("PCA-avg", {"p": p}, averaged[:, :p])


def gep_embeddings(
    primary: np.ndarray,
    factor: np.ndarray,
    supplementary: tuple[np.ndarray, np.ndarray] | None,
    ps: Sequence[int],
    ridges: Sequence[float],
    lams: Sequence[float],
    seed: int,
) -> Iterator[Embedding]:
    """GEP and R-GEP, for every combination of the settings.

    Parameters
    ----------
    primary : the primary input's principal scores.
    factor : C, in D = C C' + ridge I.
    supplementary : the subset's rows, and alpha. Without it there is no R-GEP.
    ps, ridges : the dimensions, and the ridges.
    lams : at 1, missing alpha by its own size costs as much as an average column adds to the trace.
    seed : seeds the solver.
    """
    M = dissimilarity(primary)
    for ridge in ridges:
        pencil = Pencil(M, factor @ factor.T + ridge * np.eye(len(M)))
        values, vectors = pencil.eigen
        for p in ps:
            yield Embedding("GEP", {"p": p, "r": factor.shape[1], "ridge": ridge}, vectors[:, :p])
        if supplementary is None:
            continue
        subset, alpha = supplementary[0], matched(supplementary[1], vectors[supplementary[0], 0])
        for p, lam in product(ps, lams):
            result = solve(Problem(pencil, subset, alpha, lam * values[:p].mean() / np.abs(alpha).sum()), p, seed)
            settings = {"p": p, "r": factor.shape[1], "ridge": ridge, "lam": lam}
            yield Embedding("R-GEP", settings, result.V, result.history.tolist(), result.stopped)
