"""New subjects' features through a final model: the result, the doubts about it, the reasons, and the next test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.features import Features
from viewalign.core.prediction import ZONES, Prediction
from viewalign.core.target import CATEGORICAL, Classes
from viewalign.core.views import view_name
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.next_test import leading_pair, next_tests
from viewalign.models.plus.uncertainty import intervals
from viewalign.prediction import problems as kinds
from viewalign.prediction.answers import (
    Columns,
    Estimator,
    Prevalence,
    at_prevalence,
    calls,
    interval_columns,
    result_columns,
    threshold_columns,
)
from viewalign.prediction.frozen import FrozenModel
from viewalign.prediction.inputs import categories_of, is_unnamed
from viewalign.prediction.problems import MOST_NAMED, Problems, some_of
from viewalign.prediction.screening import screen_covariates, screen_modality


@dataclass(frozen=True)
class Assessment:
    """Some subjects, as a model finds them. The arrays are subjects x the model's features.

    Attributes
    ----------
    table, prediction, problems : what `predict` writes, and what lies behind it.
    given, kept : their raw values, and a mask of those that reach the score.
    contributions : each value's part in the score; NaN throughout for a model of format 1.
    """

    table: pd.DataFrame
    prediction: Prediction
    problems: Problems
    given: np.ndarray
    kept: np.ndarray
    contributions: np.ndarray


def assess(
    frozen: FrozenModel,
    subjects: np.ndarray,
    features: Mapping[str, Features],
    adjusters: Mapping[str, Features],
    prevalence: Prevalence | None = None,
) -> Assessment:
    """One row for each of `subjects`, from any of the model's modalities. One with none that it can use has blanks."""
    description, model, problems = frozen.description, frozen.pipeline.estimator, Problems(len(subjects))
    if prevalence is not None:
        model = at_prevalence(model, description, prevalence)
    cohort, given, impossible = _screened(frozen, subjects, features, adjusters, problems)
    X = frozen.pipeline.preprocessing.apply(cohort)
    prediction, used = model.prediction(X), model.used(X)
    has_score = used.sum(axis=1) > 0
    _doubt_shifted_tables(frozen, cohort, given, problems)
    low, high, is_open = _bounds_whatever_is_unknown(frozen, model, cohort, X, prediction)
    is_open &= has_score
    problems.add(kinds.OPEN_CALL, is_open, "The class is withheld, as it depends on that unknown value.")
    problems.add(kinds.NO_SCORE, ~has_score, "There is no score, as no modality can be used.")

    results, contributions = result_columns(description, prediction), np.full(X.shape, np.nan)
    more = interval_columns(description, prediction, low, high) | threshold_columns(model, description, prediction)
    if isinstance(model, PlusModel):
        more["next_test"], more["next_test_gain"] = next_tests(model, used, prediction)
        contributions, reasons = _reasons(frozen, model, X, prediction)
        more |= reasons
    else:
        more |= {"next_test": np.full(len(X), None), "next_test_gain": np.full(len(X), np.nan)}
    if description.kind != Classes.kind:
        more |= {f"score_{view_name(view)}": scores for view, scores in model.partial_scores(X).items()}
    results |= {name: more.pop(name) for name in results if name in more}
    if "class" in results:
        results["class"][is_open] = None
    if "zone" in more and prediction.zone is not None:
        more["zone"][is_open] = ZONES[1]

    names, labels = np.array(model.names), (frozen.features.modality + ": " + frozen.features.feature).to_numpy()
    table = {"subject_id": subjects} | _only_for(has_score, results)
    table["modalities"] = np.array([view_name(tuple(names[row])) for row in used], dtype=str)
    table |= {"problem": problems.texts} | _only_for(has_score, more)
    table["out_of_range"] = impossible.any(axis=1).astype(int)
    table["out_of_range_features"] = np.array(["; ".join(labels[flags][:MOST_NAMED]) for flags in impossible])
    kept = ~np.isnan(X) & used[:, model.modality]
    return Assessment(pd.DataFrame(table), prediction, problems, given, kept, contributions)


def _screened(
    frozen: FrozenModel,
    subjects: np.ndarray,
    features: Mapping[str, Features],
    adjusters: Mapping[str, Features],
    problems: Problems,
) -> tuple[Cohort, np.ndarray, np.ndarray]:
    """The cohort without what is doubtful; and side by side, the modalities' given values and the impossible ones."""

    def for_everyone(table: Features) -> Features:
        return Features(subjects, table.names, table.rows(subjects))

    screened = {}
    for name, recipe in frozen.description.inputs.items():
        nobody = Features(subjects[:0], np.array(recipe.features), np.empty((0, len(recipe.features))))
        table = for_everyone(features.get(name, nobody))
        screened[name] = screen_modality(name, table, recipe, frozen.norms[name], problems)
    columns = {
        role: screen_covariates(role, for_everyone(adjusters[role]), recipe, frozen.adjuster_norms[role], problems)
        for role, recipe in frozen.description.adjusters.items()
    }
    kept = {name: each.kept for name, each in screened.items()}
    cohort = Cohort(subjects, kept, columns.get("confounders"), columns.get("sites"), columns.get("kept"))
    given, impossible = zip(*((each.given, each.impossible) for each in screened.values()), strict=True)
    return cohort, np.hstack(given), np.hstack(impossible)


def _doubt_shifted_tables(frozen: FrozenModel, cohort: Cohort, given: np.ndarray, problems: Problems) -> None:
    """It looks at impossible values too: where many of a column's are, the rest are in the same wrong unit."""
    unscreened = replace(cohort, modalities={name: given[:, own] for name, own in cohort.columns.items()})
    X = frozen.pipeline.preprocessing.apply(unscreened)
    scores = frozen.pipeline.estimator.ranks.with_gaps(X)
    for name, profiles in frozen.profiles.items():
        shifts = profiles.shifts(scores[:, cohort.columns[name]])
        labels = [*sorted(frozen.description.inputs[name].features), "the mean of all features"]
        largest = np.argsort(-np.abs(shifts), kind="stable")[: np.count_nonzero(shifts)]
        if len(largest):
            found = some_of([f"{labels[each]} is {'high' if shifts[each] > 0 else 'low'}" for each in largest])
            sentence = (
                f"{name}: this whole table differs from the training cohort as no mix of its subjects would: {found}. "
                "Check the units and the assay or scanner."
            )
            problems.add(kinds.SHIFTED_TABLE, cohort.has[name], sentence)


def _bounds_whatever_is_unknown(
    frozen: FrozenModel, model: Estimator, cohort: Cohort, X: np.ndarray, prediction: Prediction
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The interval, widened to hold those at any usual value of an unknown covariate; and whose call that changes."""
    low, high = _intervals(model, X, prediction)
    is_open = np.zeros(len(X), dtype=bool)
    for rows, supposed in _suppositions(frozen, cohort):
        values = frozen.pipeline.preprocessing.apply(supposed)
        other = model.prediction(values)
        lower, higher = _intervals(model, values, other)
        low[rows], high[rows] = np.minimum(low[rows], lower), np.maximum(high[rows], higher)
        if frozen.description.kind in CATEGORICAL:
            is_open[rows] |= calls(other) != calls(prediction)[rows]
    return low, high, is_open


def _intervals(model: Estimator, X: np.ndarray, prediction: Prediction) -> tuple[np.ndarray, np.ndarray]:
    low, high = intervals(model, X, prediction) if isinstance(model, PlusModel) else np.full((2, len(X)), np.nan)
    return low.copy(), high.copy()


def _suppositions(frozen: FrozenModel, cohort: Cohort) -> Iterator[tuple[np.ndarray, Cohort]]:
    """For each column that some subjects lack: their mask, and they with each category or end of the usual range."""
    choices: dict[str, dict[str, tuple[np.ndarray, np.ndarray]]] = {}
    for role, recipe in frozen.description.adjusters.items():
        for column, own in categories_of(recipe, recipe.features, with_numbers=True).items():
            named = [not is_unnamed(recipe.features[each]) for each in own]
            ends = frozen.adjuster_norms[role].usual[::2, own]
            choices.setdefault(column, {})[role] = own, ends if column in recipe.features else np.eye(len(own))[named]
    for by_role in choices.values():  # a column can be both kept and regressed out
        rows = np.any([np.isnan(getattr(cohort, role)[:, own]).all(axis=1) for role, (own, _) in by_role.items()], 0)
        for number in range(min(len(values) for _, values in by_role.values()) if rows.any() else 0):
            supposed = cohort.rows(rows)
            for role, (own, values) in by_role.items():
                getattr(supposed, role)[:, own] = values[number]
            yield rows, supposed


def _reasons(frozen: FrozenModel, model: PlusModel, X: np.ndarray, found: Prediction) -> tuple[np.ndarray, Columns]:
    """Each feature's contribution, and the columns of their sums. Of several classes, the call's lead is explained."""
    columns, contrast = {}, np.ones((len(X), 1))
    if frozen.description.kind == Classes.kind:
        contrast = leading_pair(found.scores)
        columns["runner_up"] = np.array(frozen.description.classes, object)[contrast.argmin(axis=1)]
        columns["lead"] = np.sum(contrast * found.scores, axis=1)
    contributions, used = model.contributions(X, contrast), model.used(X)
    columns["baseline"] = model.baseline(used, contrast)
    for number, name in enumerate(model.names):
        columns[f"contribution_{name}"] = contributions[:, model.modality == number].sum(axis=1)
    return contributions, columns


def _only_for(rows: np.ndarray, columns: Columns) -> Columns:
    return {
        name: np.where(rows, values, np.array(None) if values.dtype == object else np.nan)
        for name, values in columns.items()
    }
