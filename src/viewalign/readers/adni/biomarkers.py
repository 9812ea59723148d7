"""One modality's baseline values. Each comes from one table, since versions, assays and tracers must not be pooled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from viewalign.readers.adni.download import BASELINE, SCREENING, Visits

MOST_DAYS = 183  # between the baseline and a scan or sample that is matched by its date


@dataclass(frozen=True)
class Biomarker:
    """One modality's baseline values.

    Attributes
    ----------
    source, features : where they are from; and the values, by RID.
    dropped : for each rule, who had a baseline row until it was applied.
    remarks : for each thing that the user should know, of whom it is true.
    """

    source: str
    features: pd.DataFrame
    dropped: Mapping[str, set[str]] = field(default_factory=dict)
    remarks: Mapping[str, set[str]] = field(default_factory=dict)


def by_visit(
    visits: Visits, values: pd.DataFrame, rules: Mapping[str, pd.Series], order: Sequence[str] = BASELINE + SCREENING
) -> Biomarker:
    """Each subject's first row of `values` by `order`, among those that pass `rules`: masks of the rows to keep."""
    kept, dropped = visits.first_visits(values, order), {}
    for rule, mask in rules.items():
        before = set(kept.index)
        values = values[mask.loc[values.index]]
        kept = visits.first_visits(values, order)
        dropped[rule] = before - set(kept.index)
    return Biomarker(visits.name, kept, dropped)


def by_date(visits: Visits, values: pd.DataFrame, rules: Mapping[str, pd.Series], subjects: pd.DataFrame) -> Biomarker:
    """Each subject's row that is nearest their baseline, as `by_visit`. `subjects` is the table of diagnoses.

    A row with no date counts if its visit is the baseline or the screening.
    """
    dates, own = visits.dates("SCANDATE", "EXAMDATE"), subjects.reindex(visits.rid).set_axis(visits.rid.index)
    days = (dates - own.baseline).dt.days.abs()
    days = days.mask(days.isna() & visits.visit.isin(BASELINE + SCREENING), 0)
    timely = {
        f"none within {MOST_DAYS} days of baseline": days <= MOST_DAYS,
        "taken after their diagnosis had changed": ~(dates >= own.changed),
    }
    rows, dropped = days[values.notna().any(axis=1)].sort_values(kind="stable").index, {}
    for rule, mask in {**timely, **rules}.items():
        before, rows = set(visits.rid[rows]), rows[mask[rows].to_numpy()]
        dropped[rule] = before - set(visits.rid[rows])
    chosen = visits.rid[rows].drop_duplicates()
    return Biomarker(visits.name, values.loc[chosen.index].set_axis(chosen.to_numpy()), dropped)


def widest(options: Iterable[Biomarker], subjects: pd.DataFrame) -> Biomarker | None:
    """The one that most of the `subjects` have; of equals, the first."""
    return max(options, key=lambda each: each.features.index.isin(subjects.index).sum(), default=None)
