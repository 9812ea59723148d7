"""Which columns of X belong to which modality."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from viewalign.core.errors import suggestion
from viewalign.models.gaps import availability

Modalities = Mapping[str, Sequence[int] | Sequence[str] | slice | np.ndarray]


@dataclass(frozen=True)
class Layout:
    """`select` puts the modalities' columns side by side; everything else refers to that arrangement.

    Attributes
    ----------
    source : for each arranged column, its position in the user's X.
    blocks : each modality's arranged columns.
    """

    source: np.ndarray
    blocks: dict[str, np.ndarray]

    @classmethod
    def resolve(cls, modalities: Modalities | None, width: int, names: np.ndarray | None = None) -> "Layout":
        """For an X of `width` columns, with these `names` if it is a data frame.

        A modality's columns are positions, a slice, a mask, or names. None is one modality of all.
        """
        given = {"X": slice(None)} if modalities is None else modalities
        columns = {name: _positions(name, spec, width, names) for name, spec in given.items()}
        source = np.concatenate(list(columns.values()))
        shared = np.flatnonzero(np.bincount(source) > 1)
        if len(shared):
            raise ValueError(f"Column {shared[0]} is listed more than once in `modalities`.")
        ends = np.cumsum([len(block) for block in columns.values()])
        return cls(source, dict(zip(columns, np.split(np.arange(len(source)), ends[:-1]), strict=True)))

    @property
    def modality_of_column(self) -> np.ndarray:
        """Each column's modality, by number."""
        return np.repeat(np.arange(len(self.blocks)), [len(block) for block in self.blocks.values()])

    def select(self, X: np.ndarray) -> np.ndarray:
        """The arranged columns of the user's X."""
        return X[:, self.source]

    def columns(self, view: Iterable[str]) -> np.ndarray:
        """The arranged columns of these modalities."""
        return np.concatenate([self.blocks[name] for name in view])

    def has(self, X: np.ndarray) -> dict[str, np.ndarray]:
        """Who has each modality: anyone with at least one of its values."""
        return dict(zip(self.blocks, self.availability(X).T, strict=True))

    def availability(self, X: np.ndarray) -> np.ndarray:
        """The same, as subjects x modalities."""
        return availability(X, self.modality_of_column)


def _positions(
    modality: str, spec: Sequence[int] | Sequence[str] | slice | np.ndarray, width: int, names: np.ndarray | None
) -> np.ndarray:
    if not isinstance(spec, slice):
        spec = np.atleast_1d(np.asarray(spec))
        if spec.dtype.kind in "OU":
            if names is None:
                raise ValueError(f"Modality {modality!r} names its columns, but X has no column names.")
            position = {name: index for index, name in enumerate(names)}
            absent = [name for name in spec.tolist() if name not in position]
            if absent:
                raise ValueError(f"X has no column {absent[0]!r} for {modality!r}. {suggestion(absent[0], position)}")
            spec = np.array([position[name] for name in spec])
    try:
        positions = np.arange(width)[spec]
    except IndexError:
        raise ValueError(f"X has {width} columns, so modality {modality!r} cannot have {spec}.") from None
    if not len(positions):
        raise ValueError(f"Modality {modality!r} has no columns.")
    return positions
