"""The points that kernels measure similarity to: the centres of disjoint groups of five to nine similar people."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.models.gaps import availability
from viewalign.models.plus.observations import evenly_spaced

MOST_LANDMARKS = 800
# A centre's partners, as the share of the list by which they lie ahead, and their weight in the sum.
PARTNERS = ((0.38, 0.7), (0.38, -0.7), (0.17, 0.7))
ROUNDS = 4  # of power iteration; a rough leading axis divides people as well as the exact one


def group_centres(scaled: np.ndarray, modality: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Groups x features. `scaled` has NaN for gaps, and so has a centre wherever few of its people have a value.

    Every branch uses the same groups: two groups that differed by one person would give that person away.
    """
    points = pd.DataFrame(scaled).groupby(people, sort=False).mean().to_numpy()
    points = points[evenly_spaced(len(points), MOST_LANDMARKS * FEWEST_SHOWN)]
    filled, centres = np.nan_to_num(points), []
    for members in _groups(filled, availability(points, modality)):
        counts = np.sum(~np.isnan(points[members]), axis=0)
        centres.append(np.where(counts >= FEWEST_SHOWN, filled[members].sum(axis=0) / np.maximum(counts, 1), np.nan))
    return np.reshape(centres, (len(centres), scaled.shape[1]))


def landmarks(centres: np.ndarray) -> np.ndarray:
    """The `centres`, and sums and differences of two of them, which give a kernel more shapes and reveal no more."""
    mixed = [centres + weight * np.roll(centres, int(share * len(centres)), axis=0) for share, weight in PARTNERS]
    return np.vstack([centres, *mixed])[:MOST_LANDMARKS]


def _groups(points: np.ndarray, has: np.ndarray) -> Iterator[np.ndarray]:
    """People are divided by the modalities that they have, and then again and again along their leading axis."""
    waiting = [np.arange(len(points))]
    while waiting:
        members = waiting.pop()
        fewer = np.minimum(has[members].sum(axis=0), np.sum(~has[members], axis=0))
        if fewer.max() >= FEWEST_SHOWN:
            side = has[members, fewer.argmax()]
            waiting += [members[side], members[~side]]
        elif len(members) >= 2 * FEWEST_SHOWN:
            order = np.argsort(_along_leading_axis(points[members]), kind="stable")
            waiting += np.split(members[order], [len(members) // (2 * FEWEST_SHOWN) * FEWEST_SHOWN])
        elif len(members) >= FEWEST_SHOWN:
            yield members


def _along_leading_axis(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(axis=0)
    places = centred @ centred[np.argmax(np.sum(centred**2, axis=1).round(6))]
    for _ in range(ROUNDS):
        places = centred @ (centred.T @ places)
        places /= max(np.abs(places).max(), 1e-300)
    return places.round(6)
