"""Views: sets of modalities, each with the subjects who have all of them."""

from collections.abc import Mapping, Sequence

import numpy as np

from viewalign.core.errors import InputError, suggestion

View = tuple[str, ...]


def view_name(view: View) -> str:
    """The view as it is shown, such as MRI+PET."""
    return "+".join(view)


def find_views(
    has: Mapping[str, np.ndarray], min_size: int, listed: Sequence[Sequence[str]] | None = None
) -> dict[View, np.ndarray]:
    """Each view with its subjects' row numbers, given a mask of who has each modality.

    Unless views are `listed`, they are each single modality and each availability pattern that
    occurs. Views of fewer than `min_size` subjects are left out. Classes are never counted: that
    would use held-out labels.
    """
    names = list(has)
    available = np.column_stack(list(has.values()))
    if listed is None:
        patterns = np.vstack([np.eye(len(names), dtype=bool), np.unique(available, axis=0)])
    else:
        unknown = [name for view in listed for name in view if name not in names]
        if unknown:
            raise InputError(f"A view names the unknown modality {unknown[0]!r}. {suggestion(unknown[0], names)}")
        patterns = np.array([[name in view for name in names] for view in listed])
    candidates = {tuple(np.flatnonzero(pattern)) for pattern in patterns if pattern.any()}
    views = {}
    for columns in sorted(candidates, key=lambda columns: (len(columns), columns)):
        members = np.flatnonzero(available[:, columns].all(axis=1))
        if len(members) >= min_size:
            views[tuple(names[column] for column in columns)] = members
    return views
