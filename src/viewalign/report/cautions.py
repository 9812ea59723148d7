"""The sentences that stand beside a task's answer."""

from collections.abc import Sequence

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.errors import listing
from viewalign.core.prediction import LEVEL
from viewalign.core.target import CATEGORICAL, Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.report.kinds import WORDING
from viewalign.report.wording import listed

CONTROLS = {
    "availability": "the pattern of missing values alone",
    "covariates": "the covariates alone",
    "site": "the site alone",
}
SMALL_CLASS = 20
SCARCEST = {
    TwoClasses.kind: "the smaller class has only {} subjects",
    Classes.kind: "the smallest class has only {} subjects",
    Numeric.kind: "there are only {} subjects",
    TimeToEvent.kind: "only {} subjects had the event",
}
LOSSES = ("Brier", "MAE")
NOTABLE = 0.05  # a difference in a metric, or in a probability
TOO_FEW_EXTERNAL = (
    f"The external cohort has fewer than {FEWEST_SHOWN} scored people in a class, with a value or with the event, so "
    "no figures are shown."
)


def cautions(task: TaskSummary, external: Sequence[ExternalSummary]) -> list[str]:
    """The gravest come first."""
    found = _failures(task) + _leaks(task)
    if task.primary not in task.doubts.failed:
        found += _performance(task)
    for cohort in external:
        if cohort.task == task.name:
            found += _external(task, cohort)
    fewest = task.scored["event"] if task.kind == TimeToEvent.kind else min(task.scored.values())
    if fewest < SMALL_CLASS * (2 if task.kind == Numeric.kind else 1):
        found.append(f"{SCARCEST[task.kind].format(fewest)}, so even the intervals are rough.")
    return [f"{task.name}: {text}" for text in found]


def image_cautions(counts: pd.DataFrame) -> list[str]:
    """A warning for each modality whose `counts` show doubtful scans."""
    doubtful = counts.groupby("modality", sort=False)[["flagged", "accepted"]].sum().sum(axis=1)
    return [
        f"{name}: {count} scans in the analysis are flagged; see qc.html." for name, count in doubtful.items() if count
    ]


def _failures(task: TaskSummary) -> list[str]:
    found = [f"{method} failed: it gave everyone the same score, so it has no result." for method in task.doubts.failed]
    for method, count in task.doubts.flat_folds.items():
        found.append(
            f"{method} failed in {count} of {sum(task.folds)} folds, where it gave everyone the same score. Those "
            "folds pull its figures towards chance."
        )
    return found


def _leaks(task: TaskSummary) -> list[str]:
    found = []
    if task.doubts.look_like_repeats:
        found.append(
            "some rows look like repeats of the same person, or like close relatives, but are counted as different "
            "people. If they are repeats, these figures are too high: say who each row is with `subjects.person`."
        )
    if task.doubts.separating:
        found.append(
            f"each of {listing(task.doubts.separating, 5)} alone {WORDING[task.kind].telltale}. If it played a part in "
            f"the {'diagnosis' if task.kind in CATEGORICAL else 'outcome'}, the result is circular."
        )
    return found


def _main(task: TaskSummary) -> pd.DataFrame:
    return task.metrics[task.metrics.metric == task.main_metric].set_index("method")


def _performance(task: TaskSummary) -> list[str]:
    primary, metric, main = task.primary, task.main_metric, _main(task)
    if pd.isna(main["mean"][primary]):
        return [f"no fold holds {WORDING[task.kind].comparable}, so there is no {metric}, and no test against chance."]
    found = _sites(task)
    if not main.low[primary] > task.chance:
        found.append(f"{primary} is not shown to do better than chance.")
    comparisons = task.comparisons.set_index("method")
    lead = comparisons[f"{metric} difference"]
    for control, meaning in CONTROLS.items():
        # The paired test has little power with few folds, so intervals that lie apart are enough too.
        if control in comparisons.index and not (
            comparisons.low[control] > 0 or main.low[primary] > main.high[control]
        ):
            verdict = "does no better" if lead[control] <= 0 else "is not shown to do better"
            found.append(f"{primary} {verdict} than {meaning} ({metric} {main['mean'][control]:.3f}).")
    if "availability" in main.index and main.low["availability"] > task.chance:
        found.append(_gaps(task))
    ahead = comparisons.index[(lead < 0) & (comparisons["p (Holm)"] < 1 - LEVEL)]
    if len(ahead):
        found.append(f"{', '.join(ahead)} did significantly better than {primary}.")
    return found


def _gaps(task: TaskSummary) -> str:
    alone = _main(task)["mean"]["availability"]
    text = (
        f"the pattern of missing values predicts the {WORDING[task.kind].noun} by itself ({task.main_metric} "
        f"{alone:.3f})."
    )
    exposed = [name for name in task.methods if name not in (STORED_METHOD, *CONTROLS)]
    if exposed:
        text += f" That can flatter {', '.join(exposed)}, which may learn from it."
    if STORED_METHOD in task.methods:
        text += f" {STORED_METHOD} learns nothing from it."
    return text


def _sites(task: TaskSummary) -> list[str]:
    if task.within_sites is None:
        return []
    metric, main = task.main_metric, _main(task)
    overall, within = main.loc[task.primary], task.within_sites.set_index("method").loc[task.primary]
    if pd.isna(within["mean"]):
        needed = WORDING[task.kind].comparable
        return [f"no site has {needed} in one fold, so the {metric} cannot be told apart from the site's."]
    if not overall.low > task.chance or overall["mean"] - within["mean"] < NOTABLE:
        return []
    figures = f"within sites it is {within['mean']:.3f} ({within.low:.3f} to {within.high:.3f})"
    if "site" in main.index:
        if not main.low["site"] > task.chance:  # the sites hold equal shares of cases, so the drop is noise
            return []
        figures += f", and the site alone gives {main['mean']['site']:.3f}"
    if within.low > task.chance:
        return [f"part of the {metric} is the site's: {figures}."]
    return [f"the {metric} is the site's, and is not shown to be the disease's: {figures}. Consider `harmonize`."]


def _external(task: TaskSummary, cohort: ExternalSummary) -> list[str]:
    found = []
    if cohort.look_alike:
        found.append(
            "some external subjects look like repeats of training subjects. If they are the same people, the external "
            "figures are too high."
        )
    if cohort.doubted:
        counts = listed([f"{count} {kind}" for kind, count in cohort.doubted.items()])
        found.append(f"of the external subjects, {counts}. The figures are of those who have a score.")
    if cohort.metrics is None:
        return [*found, TOO_FEW_EXTERNAL[0].lower() + TOO_FEW_EXTERNAL[1:]]
    inside = task.of(STORED_METHOD).loc[task.headline]
    outside = cohort.metrics.set_index("metric").loc[task.headline]
    worse = [
        f"{metric} {outside['mean'][metric]:.3f} against {inside['mean'][metric]:.3f}"
        for metric in task.headline
        if _is_worse(metric, outside["mean"][metric], inside.loc[metric])
    ]
    if worse:
        found.append(f"the model does worse in the external cohort than in cross-validation: {'; '.join(worse)}.")
    return found + _miscalibration(cohort)


def _is_worse(metric: str, outside: float, inside: pd.Series) -> bool:
    """Whether a figure is notably on the bad side of the one `inside` the study, and beyond its interval."""
    if metric in LOSSES:
        return outside > max(inside.high, inside["mean"] * (1 + 2 * NOTABLE))
    return outside < min(inside.low, inside["mean"] - NOTABLE)


def _miscalibration(cohort: ExternalSummary) -> list[str]:
    assert cohort.metrics is not None
    metrics = cohort.metrics.set_index("metric")
    if "coverage" in metrics.index and metrics.high["coverage"] < LEVEL:
        share = metrics["mean"]["coverage"]
        if share < LEVEL - NOTABLE:
            return [f"the model's {LEVEL:.0%} prediction intervals hold only {share:.0%} of the external values."]
    poor = {of: fit for of, fit in cohort.calibration.items() if fit.p * len(cohort.calibration) < 1 - LEVEL}
    return [
        f"the model is miscalibrated in the external cohort: its probabilities are off by {fit.error:.2f} on "
        f"average. For {of!r} it expects {fit.predicted:.0%}, and the share is {fit.observed:.0%}."
        for of, fit in poor.items()
        if fit.error > NOTABLE
    ]
