"""Matching subject IDs across files. A failed match would look just like a missing modality."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from viewalign.core.errors import InputError, listing

LEAST_MATCHED = 0.1  # as a share of the file's IDs or of the cohort, whichever is smaller


def loose_id(text: str) -> str:
    """A key for comparing IDs, which is the same for `0506`, `506`, `506.0` and `sub-0506`."""
    bare = text.casefold().removeprefix("sub-")
    return re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", bare)


def match_ids(found: Sequence[str], subjects: Sequence[str], source: object) -> dict[str, str]:
    """The subject that each ID in a file stands for. IDs of people outside the cohort are left out.

    `found` holds the file's IDs and `subjects` the cohort's. `source` names the file in messages.
    """
    known = set(subjects)
    spellings = defaultdict(list)
    for subject in subjects:
        spellings[loose_id(subject)].append(subject)
    candidates = {text: spellings[loose_id(text)] for text in found if loose_id(text) in spellings}
    # Once a file is seen to respell IDs, even its exact matches may be other subjects' IDs respelt.
    respells = not known.issuperset(candidates)
    matched: dict[str, str] = {}
    for text, options in candidates.items():
        if respells and len(options) > 1:
            raise InputError(f"{source}: the ID {text!r} could be any of the subjects {listing(options)}.")
        subject = options[0] if respells else text
        if subject in matched:
            raise InputError(f"{source}: the IDs {matched[subject]!r} and {text!r} both match subject {subject!r}.")
        matched[subject] = text
    if not matched or len(matched) < LEAST_MATCHED * min(len(set(found)), len(subjects)):
        raise InputError(
            f"{source}: only {len(matched)} of its {len(set(found))} IDs are in the subjects table. It has "
            f"{listing([text for text in found if text not in candidates], 3)}; "
            f"the subjects table has {listing(subjects, 3)}."
        )
    return {text: subject for subject, text in matched.items()}


def common_spellings(sources: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """With no subjects table to go by: each ID in these files, and the first spelling of it.

    `sources` gives each file's IDs, by the name that messages use for the file.
    """
    spellings: dict[str, dict[str, None]] = defaultdict(dict)  # the inner dicts are ordered sets
    for ids in sources.values():
        for text in ids:
            spellings[loose_id(text)][text] = None
    common: dict[str, str] = {}
    for texts in spellings.values():
        # Two spellings within one file are two people, and no third spelling can be told apart.
        side_by_side = 1
        if len(texts) > 1:
            side_by_side = max(len(texts.keys() & set(ids)) for ids in sources.values())
        if 1 < side_by_side < len(texts):
            raise InputError(f"The IDs {listing(texts)} in {listing(sources)} cannot be matched up.")
        first = next(iter(texts))
        for text in texts:
            common[text] = text if side_by_side > 1 else first
    return common
