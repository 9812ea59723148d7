"""From one modality's scan records to its features."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from viewalign.core.errors import InputError
from viewalign.core.features import Features
from viewalign.imaging.record import ScanRecord

MOST_FAILURES_SHOWN = 20


def gather_features(
    name: str,
    records: Mapping[str, ScanRecord],
    regions: Sequence[str],
    accepted: Collection[str],
    icv: Mapping[str, float] | None,
) -> Features:
    """The features of the modality `name`, or one InputError for all of its failed scans.

    `records` is keyed by subject, and `regions` names the features. `accepted` holds the subjects whose scans the user
    kept despite a failure. If `icv` is given, each subject's features are divided by their intracranial volume.
    """
    failed = [
        f"\n  {subject}: {record.failure}"
        for subject, record in records.items()
        if not record.usable(subject in accepted)
    ]
    if failed:
        raise InputError(
            f"{len(failed)} scans of {name!r} failed; qc.html shows them. Mend them, or list their subjects under "
            "this modality's `exclude_subjects:`. The other scans' work is kept."
            + "".join(failed[:MOST_FAILURES_SHOWN])
        )
    values = np.array([record.values for record in records.values()])
    if icv:
        values /= np.array([icv[subject] for subject in records])[:, None]
    return Features(np.array(list(records)), np.array(regions), values)
