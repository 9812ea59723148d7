"""How the primary method did, and how sure that is: in sentences, and as the report's opening table."""

from collections.abc import Sequence

import pandas as pd

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.prediction import LEVEL
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses
from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.report.exhibit import Exhibit
from viewalign.report.kinds import WORDING, metric_cells, metric_name
from viewalign.report.wording import in_a_sentence, listed, people, with_interval

LEADING = ("task", "people")
IN_WORDS = {"C": "C-index", "Brier": "Brier score", "MAE": "mean absolute error"}


def answer_sentences(task: TaskSummary, external: Sequence[ExternalSummary]) -> list[str]:
    """What the primary method reached on held-out subjects, and what the final model did in any `external` cohort."""
    if task.primary in task.doubts.failed:
        return [f"{task.primary} failed, so there is no result."]
    found, main = task.of(task.primary), task.main_metric
    design = f"In cross-validation on {people(task.metrics.subjects.iloc[0])}, {task.primary}"
    if pd.isna(found["mean"][main]):
        sentences = [f"{design} has no {main}."]
    else:
        article = "a" if main == "C" else "an"
        sentences = [f"{design} {_deed(task)} with {article} {measure_name(main)} of {in_a_sentence(found.loc[main])}."]
    if task.kind == TwoClasses.kind:
        sensitivity, specificity = (_as_percentages(found.loc[name]) for name in ("SEN", "SPE"))
        sentences.append(f"Its sensitivity was {sensitivity} and its specificity {specificity}.")
    if task.kind == Numeric.kind:
        sentences.append(f"Its mean absolute error was {in_a_sentence(found.loc['MAE'], task.decimals)}.")
    if task.permutation and pd.notna(task.permutation.p):
        sentences.append(
            f"The permutation test's p was {task.permutation.p:.2g} ({task.permutation.shuffles} shuffles)."
        )
    for cohort in external:
        if cohort.task == task.name and cohort.metrics is not None:
            outside = in_a_sentence(cohort.metrics.set_index("metric").loc[main])
            sentences.append(
                f"In the external cohort, the final {STORED_METHOD} model's {measure_name(main)} was {outside}."
            )
    return sentences


def _deed(task: TaskSummary) -> str:
    """Words that claim no success, as the figure may be that of chance."""
    names = list(task.class_names.values())
    if task.kind == TwoClasses.kind:
        return f"classified {names[0]} against {names[1]}"
    if task.kind == Classes.kind:
        return f"classified {listed(names)}"
    if task.kind == Numeric.kind:
        return f"predicted {task.outcome[0]}"
    return f"predicted the time to the event ({task.outcome[1]})"


def _as_percentages(row: pd.Series) -> str:
    return f"{row['mean']:.1%} ({row.low:.1%} to {row.high:.1%})"


def added_value_sentences(task: TaskSummary, singly: bool = False) -> list[str]:
    """One for each thing that is added, among those who have every input. `singly` leaves out sets of modalities."""
    if task.added_value is None:
        return []
    modalities = [each.modality for each in task.cohort.gaps]
    return [
        _added_value(task, rows)
        for (added, _), rows in task.added_value.groupby(["added", "over"], sort=False)
        if added in modalities or not singly
    ]


def _added_value(task: TaskSummary, every_row: pd.DataFrame) -> str:
    """The rows of those who have every input come first, if there are any."""
    first = every_row.iloc[0]
    rows, wider = (every_row[(every_row.complete == first.complete) == side] for side in (True, False))
    added, over = (listed(names.split(", ")) for names in (first.added, first.over))
    who = f"the {people(first.subjects)} who have {'all' if first.complete else 'some'} of these"
    text = f"Adding {added} to {over} {_verdict(task, rows)}, in {who}."
    for _, row in rows[(rows.metric == task.main_metric) | (rows.low > 0) | (rows.high < 0)].iterrows():
        digits = task.decimals if row.metric == "MAE" else 3
        change = f"from {row.without:z.{digits}f} to {row['with']:z.{digits}f}"
        text += f" The {measure_name(row.metric)} went {change}, a difference of {in_a_sentence(row, digits)}."
    if len(wider) and _verdict(task, wider) != _verdict(task, rows):
        text += f" In the {people(wider.subjects.iloc[0])} who have some of these, it {_verdict(task, wider)}."
    return text


def _verdict(task: TaskSummary, rows: pd.DataFrame) -> str:
    is_main, names = rows.metric == task.main_metric, rows.metric.map(measure_name)
    better, worse = (rows.low > 0).where(is_main, rows.high < 0), (rows.high < 0).where(is_main, rows.low > 0)
    if worse.any():
        gain = f"improved the {listed(names[better].tolist())}, but " if better.any() else ""
        return f"{gain}worsened the {listed(names[worse].tolist())}"
    if not better.any():
        return "was not shown to help"
    unproven = "" if better.all() else f", but was not shown to improve the {listed(names[~better].tolist())}"
    return f"improved the {listed(names[better].tolist())}{unproven}"


def measure_name(metric: str) -> str:
    """What a sentence calls a main metric or a loss."""
    loss, _, horizon = metric.partition("_")
    return IN_WORDS.get(loss, loss) + (f" at {horizon}" if horizon else "")


def answer_table(tasks: Sequence[TaskSummary], external: Sequence[ExternalSummary]) -> Exhibit:
    """One row a task, with the primary method's headline metrics; and below it, one for any `external` cohort."""
    numbers, shown = [], []
    for task in tasks:
        found, row = _cross_validated(task)
        numbers.append(found)
        shown.append(row)
        for cohort in external:
            if cohort.task == task.name and cohort.metrics is not None:
                found = cohort.metrics.set_index("metric").loc[task.headline]
                shown.append(_row(f"{task.name}: {STORED_METHOD}, external cohort", task, found, cohort.counts))
                numbers.append(found.rename(index="external {}".format).assign(task=task.name, method=STORED_METHOD))
    meanings = dict.fromkeys(WORDING[task.kind].headline for task in tasks)
    caption = " ".join([f"On held-out subjects, with {LEVEL:.0%} confidence intervals (CI).", *meanings])
    if tasks[0].added_value is not None and tasks[0].kind in (TwoClasses.kind, TimeToEvent.kind) and len(tasks) == 1:
        caption += " A Brier score is the mean squared error of the probabilities, so lower is better."
    alike = len({tuple(task.headline) for task in tasks}) == 1
    table = pd.concat(numbers).reset_index(names="metric")[["task", "method", "metric", "mean", "low", "high"]]
    title = f"The primary method: {tasks[0].primary}"
    cells = pd.DataFrame(shown if alike else _in_words(shown)).fillna("")
    return Exhibit("answer", title, caption, table, shown=cells, text_columns=2 if alike else 3)


def _in_words(rows: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """For tasks whose metrics or classes differ, and so cannot share columns."""
    return [
        {name: row[name] for name in LEADING}
        | {"figures": "; ".join(f"{name} {cell}" for name, cell in row.items() if name not in LEADING)}
        for row in rows
    ]


def _cross_validated(task: TaskSummary) -> tuple[pd.DataFrame, dict[str, str]]:
    found = task.of(task.primary).loc[task.headline]
    row = _row(task.name, task, found, task.scored)
    if task.primary in task.doubts.failed:
        row |= dict.fromkeys([metric_name(each, task.kind) for each in task.headline], "failed")
    elif task.within_sites is not None:
        within, name = task.within_sites[task.within_sites.method == task.primary], f"{task.main_metric} within sites"
        found = pd.concat([found, within.set_axis([name])])
        row[name] = with_interval(within)[0]
    if task.permutation:
        found.loc["permutation p", ["method", "mean"]] = task.primary, task.permutation.p
        row["permutation p"] = f"{task.permutation.p:.2g} ({task.permutation.shuffles} shuffles)".replace("nan", "n/a")
    return found.assign(task=task.name), row


def _row(name: str, task: TaskSummary, metrics: pd.DataFrame, counts: dict[str, int]) -> dict[str, str]:
    names = [metric_name(each, task.kind) for each in metrics.index]
    cells = dict(zip(names, metric_cells(task, metrics.reset_index()), strict=True))
    sizes = [f"{count} {task.class_names[of]}" if len(counts) > 1 else str(count) for of, count in counts.items()]
    return {"task": name, "people": ", ".join(sizes), **cells}
