"""Matching subject IDs across files. A failed match would look just like a missing modality."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from viewalign.core.errors import InputError, listing

LEAST_MATCHED = 0.1  # as a share of the file's IDs or of the cohort, whichever is smaller
NAME_PARTS = re.compile(r"[^_. /\\]+")
WHOLE_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")
BIDS_SUBJECT = re.compile(r"sub-[A-Za-z0-9]+")


def loose_id(text: str) -> str:
    """A key for comparing IDs, which is the same for `0506`, `506`, `506.0` and `sub-0506`."""
    bare = text.casefold().removeprefix("sub-")
    number = WHOLE_NUMBER.fullmatch(bare)
    return number[1] if number else bare


def match_ids(found: Sequence[str], subjects: Sequence[str], source: object) -> dict[str, str]:
    """The subject that each ID in a file stands for. IDs of people outside the cohort are left out.

    `found` holds the file's IDs and `subjects` the cohort's. `source` names the file in messages.
    """
    in_names = ids_in_file_names(found, subjects, source)
    direct = _matches(list(dict.fromkeys(in_names.get(text, text) for text in found)), subjects, source)
    matched: dict[str, str] = {}
    for text in dict.fromkeys(found):
        if subject := direct.get(in_names.get(text, text)):
            if subject in matched:
                raise InputError(f"{source}: the IDs {matched[subject]!r} and {text!r} both match subject {subject!r}.")
            matched[subject] = text
    if not matched or len(matched) < LEAST_MATCHED * min(len(set(found)), len(subjects)):
        strangers = [text for text in found if text not in matched.values()]
        raise InputError(
            f"{source}: only {len(matched)} of its {len(set(found))} IDs are in the subjects table. It has "
            f"{listing(strangers, 3)}; the subjects table has {listing(subjects, 3)}."
        )
    return {text: subject for subject, text in matched.items()}


def ids_in_file_names(found: Sequence[str], subjects: Sequence[str], source: object) -> dict[str, str]:
    """For IDs such as `scans/sub-01_T1w.nii`, the part that is one of the `subjects`.

    It is empty if any of them is a subject's as it stands, since `P1_twin` beside `P2` is not `P1`.
    """
    known, parts = set(map(loose_id, subjects)), {}
    if any(loose_id(text) in known for text in found):
        return {}
    for text in found:
        options = {loose_id(part): part for name in re.split(r"[/\\]", text) if (part := _id_in_name(name, known))}
        if len(options) > 1:
            raise InputError(f"{source}: the ID {text!r} could be any of the subjects {listing(options.values())}.")
        if options:
            (parts[text],) = options.values()
    return parts


def _id_in_name(name: str, known: set[str]) -> str | None:
    """The longest known ID that begins a file's or folder's `name`, or else its BIDS subject."""
    for end in sorted([len(name), *(mark.start() for mark in re.finditer(r"[_. ]", name))], reverse=True):
        # Before other numbers, a bare number may be anything: in ADNI's 002_S_0295 it is the site.
        is_doubtful = name[:end].isdecimal() and re.search(r"\d\d|(?<![A-Za-z])\d", name[end:])
        if loose_id(name[:end]) in known and not is_doubtful:
            return name[:end]
    return next((text for text in BIDS_SUBJECT.findall(name) if loose_id(text) in known), None)


def _matches(found: Sequence[str], subjects: Sequence[str], source: object) -> dict[str, str]:
    known = set(subjects)
    spellings = defaultdict(list)
    for subject in subjects:
        spellings[loose_id(subject)].append(subject)
    candidates = {text: spellings[loose_id(text)] for text in found if loose_id(text) in spellings}
    # Once a file is seen to respell IDs, even its exact matches may be other subjects' IDs respelt.
    respells = not known.issuperset(candidates)
    for text, options in candidates.items():
        if respells and len(options) > 1:
            raise InputError(f"{source}: the ID {text!r} could be any of the subjects {listing(options)}.")
    # The cohort's own string is given even for an exact match: the file's would keep its neighbours' memory in use.
    return {text: options[0 if respells else options.index(text)] for text, options in candidates.items()}


def common_spellings(sources: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """With no subjects table to go by: each ID in these files, and the first spelling of it.

    `sources` gives each file's IDs, by the name that messages use for the file.
    """
    in_names: dict[str, str] = {}
    for name, ids in sources.items():
        own: dict[str, str] = {}
        for others in (texts for other, texts in sources.items() if other != name):
            own |= ids_in_file_names(ids, others, name)
        if not own or not _all_look_like_file_names(ids, own):
            continue
        # The IDs that no other file has are cut as the rest were.
        around = {tuple(text.split(part, 1)) for text, part in own.items()}
        for before, after in around if len(around) == 1 else ():
            alike = [text for text in ids if text.startswith(before) and text.endswith(after)]
            own |= {text: text.removeprefix(before).removesuffix(after) for text in alike}
        if len(set(map(loose_id, own.values()))) < len(own):
            raise InputError(f"{name}: several of its IDs, such as {listing(own, 3)}, are of one subject.")
        in_names |= own
    common = first_spellings({name: [in_names.get(text, text) for text in ids] for name, ids in sources.items()})
    return common | {text: common[part] for text, part in in_names.items()}


def _all_look_like_file_names(ids: Sequence[str], matched: Iterable[str]) -> bool:
    """`P1_twin` beside a bare `P4` is an ID in its own right, whatever another file has."""
    fewest = min(len(NAME_PARTS.findall(text)) for text in matched)
    return all(len(NAME_PARTS.findall(text)) >= fewest for text in ids)


def first_spellings(sources: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """As `common_spellings`, with no ID read as a file name."""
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
