"""The embeddings of the five methods that the poster compares."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from viewalign.core.files import write_arrays
from viewalign.spectral.inputs import dissimilarity, matched
from viewalign.spectral.problem import Pencil, Problem
from viewalign.spectral.solver import solve


@dataclass(frozen=True)
class Embedding:
    method: str
    settings: dict[str, float]  # whichever of p, r, ridge and lam the method has
    V: np.ndarray
    convergence: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return "_".join([self.method, *(f"{key}{value:g}" for key, value in self.settings.items())])


def primary_embeddings(primary: np.ndarray, secondary: np.ndarray, ps: Sequence[int]) -> Iterator[Embedding]:
    """Baseline, PCA and PCA-avg, from each view's principal scores."""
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
    """GEP and R-GEP, with D = C C' + ridge I. `supplementary` is the subset's rows, and alpha.

    A lam of 1 makes missing alpha by its own size cost as much as an average column adds to the trace.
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
            yield Embedding(
                "R-GEP", settings, result.V, {"history": result.history.tolist(), "stopped": result.stopped}
            )


def save_embeddings(embeddings: Sequence[Embedding], subjects: np.ndarray, path: str | Path) -> None:
    """Each embedding is an array under its name, with rows as in `subject_id`; `index` describes them."""
    index = [{key: value for key, value in vars(embedding).items() if key != "V"} for embedding in embeddings]
    arrays = {embedding.name: embedding.V for embedding in embeddings}
    write_arrays(path, subject_id=subjects, index=json.dumps(index), **arrays)


def load_embeddings(paths: Sequence[str | Path], subjects: np.ndarray) -> list[Embedding]:
    """With the rows of these subjects, who must all have the primary view."""
    embeddings = []
    for path in paths:
        with np.load(path) as stored:
            rows = np.searchsorted(stored["subject_id"], subjects)
            for entry in json.loads(str(stored["index"])):
                embeddings.append(Embedding(V=stored[Embedding(V=np.empty(0), **entry).name][rows], **entry))
    return embeddings
