"""What a clinic would get: two thresholds, the net benefit, and the gain from testing some subjects further."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from viewalign.core.defaults import STORED_METHOD
from viewalign.evaluation.results import Decisions, TaskSummary
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.kinds import ZONE_METRICS, metric_name
from viewalign.report.outline import Outline
from viewalign.report.style import BLUE, GREY
from viewalign.report.wording import listed, mean_count, with_interval


def decisions(task: TaskSummary, outline: Outline) -> Section:
    """It is empty unless the stored method has thresholds or a next test to choose."""
    exhibits = decision_exhibits(task.decisions, task, outline) + _testing_exhibits(task)
    paragraphs = [f"This is about {STORED_METHOD}."] if exhibits and task.primary != STORED_METHOD else []
    return Section(task.name, paragraphs, exhibits)


def decision_exhibits(found: Decisions | None, task: TaskSummary, outline: Outline, prefix: str = "") -> list[Exhibit]:
    """For a `task` of two classes. Each file's name starts with the `prefix`."""
    if found is None:
        return []
    aims = outline.settings["thresholds"]
    aimed = (
        "A result is negative below the lower threshold, positive above the upper one, and intermediate between them. "
        f"The thresholds were chosen on training subjects alone, for a sensitivity of at least {aims['sensitivity']:g} "
        f"and a specificity of at least {aims['specificity']:g}. This is what they reached on other subjects. The "
        "predictive values hold at this cohort's share of cases."
    )
    shown = pd.DataFrame({"": found.metrics.metric.map(ZONE_METRICS), "value (95% CI)": with_interval(found.metrics)})
    unit = "rows" if task.cohort.rows > task.cohort.people else "people"
    counted = f"The number of {unit}" + (
        ", as the mean over the repeats." if len(task.folds) > 1 and not prefix else "."
    )
    counts = found.counts.set_index("zone").map(mean_count).set_axis(list(task.class_names.values()), axis=1)
    benefit = (
        "Net benefit is the share of true positives, less that of false positives weighted by the odds of the "
        "threshold "
        "probability at which one would act. The model is of use where its line is above both others."
    )
    thresholds, zones, curve = (
        exhibit_name(prefix + kind, task.name) for kind in ("thresholds", "zones", "net_benefit")
    )
    return [
        Exhibit(thresholds, "Two thresholds", aimed, found.metrics, shown=shown),
        Exhibit(zones, "Results by zone", counted, found.counts, shown=counts.reset_index(allow_duplicates=True)),
        Exhibit(curve, "Decision curve", benefit, found.net_benefit, _draw_benefit),
    ]


def _testing_exhibits(task: TaskSummary) -> list[Exhibit]:
    """If some held-out subjects had a modality to hide."""
    found = task.testing
    if found is None:
        return []
    metric = metric_name(found.metric, task.kind)
    caption = (
        f"{found.subjects} held-out subjects were scored from {listed(found.at_hand)} alone. Those who stood to gain "
        "most, by the model's own estimate, were then scored again with the one further modality that it asked for. "
    )
    if found.helps:
        third = found.curve.kept[(found.curve.tested - 1 / 3).abs().idxmin()]
        caption += f"Testing a third keeps {third:.0%} of the gain from testing everyone; at random it would keep 33%."
    else:
        caption += f"Even testing everyone is not shown to improve the {metric}."
    label = metric if found.metric == "BAC" else f"{metric} (lower is better)"
    name, draw = exhibit_name("next_test", task.name), partial(_draw_testing, label)
    return [Exhibit(name, "Whom to test further", caption, found.curve, draw)]


def _draw_benefit(figure: Figure, table: pd.DataFrame) -> None:
    axes, most = figure.subplots(), table.everyone.max()
    axes.plot(table.threshold, table["by the model"], color=BLUE, linewidth=1.8, label="the model")
    axes.plot(table.threshold, table.everyone, "--", color=GREY, label="treat all")
    axes.plot(table.threshold, table.nobody, ":", color=GREY, label="treat none")
    axes.set(xlabel="threshold probability", ylabel="net benefit", xlim=(0, 1))
    axes.set_ylim(-0.15 * abs(most), 1.1 * abs(most))
    figure.legend(loc="outside lower center", ncols=3)


def _draw_testing(label: str, figure: Figure, table: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot(table.tested, table["by next_test"], color=BLUE, linewidth=1.8, label="chosen by the model")
    axes.plot(table.tested, table["at random"], "--", color=GREY, label="chosen at random")
    axes.set(xlabel="share of the subjects who are tested", ylabel=label)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if table.kept.notna().all():
        start, gain = table["at random"].iloc[0], table["at random"].iloc[-1] - table["at random"].iloc[0]
        kept = axes.secondary_yaxis("right", (lambda value: (value - start) / gain, lambda share: start + share * gain))
        kept.set_ylabel("share of the gain that is kept")
        kept.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2)
