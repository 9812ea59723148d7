"""What a clinic would get: two thresholds, the net benefit, and the gain from testing some subjects further."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from viewalign.evaluation.results import Decisions, TaskSummary
from viewalign.report.exhibit import Exhibit, exhibit_name, with_interval
from viewalign.report.kinds import ZONE_METRICS
from viewalign.report.outline import Outline
from viewalign.report.wording import listed


def decision_exhibits(found: Decisions | None, task: str, outline: Outline, prefix: str = "") -> list[Exhibit]:
    """For a `task` of two classes. Each file's name starts with the `prefix`."""
    if found is None:
        return []
    aims = outline.settings["thresholds"]
    aimed = (
        f"The thresholds were chosen on training subjects alone, for a sensitivity of at least {aims['sensitivity']:g} "
        f"and a specificity of at least {aims['specificity']:g}. This is what they reached on other subjects. The "
        "predictive values hold at this cohort's share of cases."
    )
    shown = pd.DataFrame(
        {"": found.metrics.metric.map(ZONE_METRICS), "value (95% interval)": with_interval(found.metrics)}
    )
    counted = "The number of rows, as the mean over any repeats."
    counts = found.counts.set_index("zone").map(lambda count: f"{round(count, 1):g}").reset_index()
    benefit = (
        "The net benefit is the true positives a subject, less the false ones weighed by the odds of the probability "
        "at which one would act. The model is of use where its line is above both others."
    )
    return [
        Exhibit(exhibit_name(f"{prefix}thresholds", task), "Two thresholds", aimed, found.metrics, shown=shown),
        Exhibit(exhibit_name(f"{prefix}zones", task), "Subjects in each zone", counted, found.counts, shown=counts),
        Exhibit(
            exhibit_name(f"{prefix}net_benefit", task), "Decision curve", benefit, found.net_benefit, _draw_benefit
        ),
    ]


def testing_exhibits(task: TaskSummary) -> list[Exhibit]:
    """If some held-out subjects had a modality to hide."""
    found = task.testing
    if found is None:
        return []
    caption = (
        f"{found.subjects} held-out subjects were scored from {listed(found.at_hand)} alone. Those whom next_test "
        "ranked first then got the test that it chose, of those that they had had. "
    )
    if found.helps:
        third = found.curve.kept[(found.curve.tested - 1 / 3).abs().idxmin()]
        caption += f"Testing a third keeps {third:.0%} of the gain from testing everyone; at random it would keep 33%."
    else:
        caption += f"Even testing everyone is not shown to improve the {found.metric}."
    name, draw = exhibit_name("next_test", task.name), partial(_draw_testing, found.metric)
    return [Exhibit(name, "Whom to test further", caption, found.curve, draw)]


def _draw_benefit(figure: Figure, table: pd.DataFrame) -> None:
    axes, most = figure.subplots(), table.everyone.max()
    axes.plot(table.threshold, table["by the model"], linewidth=2, label="act by the model")
    axes.plot(table.threshold, table.everyone, "--", color="0.3", label="act on everyone")
    axes.plot(table.threshold, table.nobody, ":", color="0.3", label="act on nobody")
    axes.set(xlabel="probability at which one would act", ylabel="net benefit", xlim=(0, 1))
    axes.set_ylim(-0.15 * abs(most), 1.1 * abs(most))
    figure.legend(loc="outside lower center", ncols=3, fontsize=8, columnspacing=1)


def _draw_testing(metric: str, figure: Figure, table: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot(table.tested, table["by next_test"], linewidth=2, label="chosen by next_test")
    axes.plot(table.tested, table["at random"], "--", color="0.3", label="chosen at random")
    label = "balanced accuracy" if metric == "BAC" else f"{metric} (lower is better)"
    axes.set(xlabel="share of the subjects who are tested", ylabel=label)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if table.kept.notna().all():
        start, gain = table["at random"].iloc[0], table["at random"].iloc[-1] - table["at random"].iloc[0]
        kept = axes.secondary_yaxis("right", (lambda value: (value - start) / gain, lambda share: start + share * gain))
        kept.set_ylabel("share of the gain that is kept")
        kept.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2, fontsize=8)
