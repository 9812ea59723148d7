"""What the report describes the subjects by."""

from dataclasses import dataclass
from itertools import chain

import pandas as pd

from viewalign.config.schema import Config
from viewalign.core.errors import InputError, suggestion
from viewalign.plan.cohort import CohortPlan, adjusting_columns
from viewalign.plan.leaks import refuse_label_as_column
from viewalign.plan.sites import site_columns
from viewalign.readers.cells import name_key
from viewalign.readers.columns import read_column

MOST_FEATURES_DESCRIBED = 8  # a modality with no more has them all in Table 1


@dataclass(frozen=True)
class Described:
    """Some `columns` of the subjects table, each as floats or text; and for each modality, some `features`."""

    columns: pd.DataFrame
    features: dict[str, list[str]]


def plan_described(config: Config, cohort: CohortPlan) -> Described:
    """The columns that the analysis uses, the features of narrow modalities, and all of `report.describe`."""
    subjects = cohort.subjects
    names = [*config.covariates, *config.baseline_columns, *config.subgroups, *site_columns(config)[:1]]
    adjusting = list(chain(*adjusting_columns(config).values()))
    if any(not task.columns for task in config.tasks.values()):
        refuse_label_as_column([*names, *adjusting], subjects)
    every_feature = {modality: list(each.feature_names) for modality, each in cohort.modalities.items()}
    features = {name: own if len(own) <= MOST_FEATURES_DESCRIBED else [] for name, own in every_feature.items()}
    for name in [*adjusting, *config.report.describe]:
        if subjects.table.has(name):
            names += [] if name_key(name) in map(name_key, names) else [name]
            continue
        matches = {
            key: [each for each in own if name_key(each) == name_key(name)] for key, own in every_feature.items()
        }
        if not any(matches.values()):
            hint = suggestion(name, [*subjects.table.cells.columns, *chain(*every_feature.values())])
            raise InputError(
                f"report.describe: {name!r} is neither a column of the subjects table nor a feature. {hint}"
            )
        features = {modality: list(dict.fromkeys(own + matches[modality])) for modality, own in features.items()}
    return Described(pd.DataFrame({name: read_column(subjects, name) for name in names}, index=subjects.ids), features)
