"""Who has which value, as columns."""

import numpy as np


def availability(X: np.ndarray, modality: np.ndarray) -> np.ndarray:
    """Subjects x modalities: who has at least one value of each. `modality` numbers the columns of `X`."""
    blank = np.isnan(X)
    return np.column_stack([~blank[:, modality == number].all(axis=1) for number in np.unique(modality)])


def blank_cells(X: np.ndarray, modality: np.ndarray) -> np.ndarray:
    """Like `X`: the gaps within those modalities that a subject has."""
    return np.isnan(X) & availability(X, modality)[:, np.unique(modality, return_inverse=True)[1]]


def blank_shares(blank: np.ndarray, modality: np.ndarray) -> np.ndarray:
    """Subjects x modalities: the share of each one's cells that are `blank_cells`."""
    return np.column_stack([blank[:, modality == number].mean(axis=1) for number in np.unique(modality)])


def distinct_columns(mask: np.ndarray) -> np.ndarray:
    """The position of one column for each pattern that varies between the rows of a `mask`."""
    first = np.sort(np.unique(np.packbits(mask, axis=0), axis=1, return_index=True)[1])
    return first[mask[:, first].any(axis=0) & ~mask[:, first].all(axis=0)]
