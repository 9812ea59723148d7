"""Whether predictions can be taken at face value."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from viewalign.core.defaults import STORED_METHOD
from viewalign.core.target import Numeric
from viewalign.evaluation.results import Reliability, TaskSummary
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.style import BLUE, DOUBLE, GREY, GUIDE, SINGLE, TALLEST, shortened
from viewalign.report.wording import in_a_sentence, with_interval

MOST_PANELS_IN_A_ROW, MOST_IN_WORDS = 4, 4
MEANING = (
    "Perfect calibration has a slope of 1 and an intercept of 0. A slope below 1 means that predictions are too "
    "extreme, and above 1 too cautious. An intercept above 0 means that they are too low on average; in "
    "cross-validation it is nearly always close to 0, so it says most in an external cohort."
)
NO_PROBABILITIES = f"No method of this task gave probabilities. Add {STORED_METHOD} to `methods` to get them."


def calibration(task: TaskSummary) -> Section:
    """Of the primary method or, if that gives no probabilities, of the first that does."""
    if task.kind == Numeric.kind:
        if "line" not in task.details:
            return Section(task.name, ["There are no predictions to calibrate."])
        coverage = task.of(task.primary)["mean"]["coverage"]
        text = _verdict(task.primary, task.details["line"], task.decimals)
        text += f" Its 95% prediction intervals held {coverage:.1%} of the observed values."
        return Section(task.name, [text], [line_table(task, task.details["line"])])
    if task.calibration is None:
        return Section(task.name, [NO_PROBABILITIES])
    method, fits = task.calibration.method, task.calibration.fits
    paragraphs = (
        [] if method == task.primary else [f"{task.primary} gives no probabilities, so this is about {method}."]
    )
    points = []
    if len(fits) == 1:
        paragraphs.append(_verdict(method, next(iter(fits.values())).line, 2))
    elif len(fits) <= MOST_IN_WORDS:
        points = [_verdict(f"{method} for {name}", fit.line, 2) for name, fit in fits.items()]
    return Section(task.name, paragraphs, calibration_exhibits(task, fits, method), points)


def _verdict(method: str, line: pd.DataFrame, decimals: int) -> str:
    slope, intercept = line.iloc[0], line.iloc[1]
    of_the_intercept = in_a_sentence(intercept, decimals)
    if pd.isna(slope["mean"]):
        return (
            f"The calibration intercept of {method} was {of_the_intercept}. The slope cannot be estimated, as the "
            "predictions either separate the outcomes completely or do not vary."
        )
    text = f"The calibration slope of {method} was {in_a_sentence(slope, 2)} and its intercept {of_the_intercept}."
    faults = {
        "too extreme": slope.high < 1,
        "too cautious": slope.low > 1,
        "too high on average": intercept.high < 0,
        "too low on average": intercept.low > 0,
    }
    if found := [fault for fault, is_shown in faults.items() if is_shown]:
        return f"{text} Its predictions are therefore {' and '.join(found)}."
    return f"{text} Both intervals include the ideal values, 1 and 0."


def line_table(task: TaskSummary, line: pd.DataFrame, prefix: str = "") -> Exhibit:
    """For a measurement. The file's name starts with the `prefix`."""
    cells = [with_interval(line, 2)[0], with_interval(line, task.decimals)[1]]
    shown = pd.DataFrame({"": line.term, "value (95% CI)": cells})
    caption = f"The slope of the observed on the predicted values, and their mean difference. {MEANING}"
    return Exhibit(exhibit_name(f"{prefix}calibration_line", task.name), "Calibration", caption, line, shown=shown)


def calibration_exhibits(
    task: TaskSummary, fits: Mapping[str, Reliability], of: str, prefix: str = ""
) -> list[Exhibit]:
    """A plot and a table. The titles say what they are `of`, and each file's name starts with the `prefix`."""
    fits = {task.class_names.get(name, name): fit for name, fit in fits.items()}
    columns = min(len(fits), MOST_PANELS_IN_A_ROW)
    width = SINGLE if len(fits) == 1 else DOUBLE
    size = (width, min(-(-len(fits) // columns) * (0.85 * width / columns + 0.6), TALLEST))
    caption = (
        "Each point is an equal share of the people, with its 95% interval, and the diagonal is perfect calibration. "
        "The histogram shows how many people got each probability."
    )
    points = pd.concat(
        [part.assign(of=name) for name, fit in fits.items() for part in (fit.bins, fit.histogram)], ignore_index=True
    )
    lines = pd.concat([fit.line.assign(of=name, Brier=fit.brier) for name, fit in fits.items()], ignore_index=True)
    shown = pd.DataFrame(
        (name, *with_interval(fit.line, 2), fit.brier, fit.brier_of_prevalence) for name, fit in fits.items()
    ).set_axis(["probability of", "slope (95% CI)", "intercept (95% CI)", "Brier score", "without a model"], axis=1)
    of_the_table = (
        f"{MEANING} The Brier score is the mean squared error of the probabilities; without a model, everyone gets "
        "the overall share."
    )
    plot, table = (exhibit_name(prefix + kind, task.name) for kind in ("calibration", "calibration_line"))
    return [
        Exhibit(plot, f"Calibration plot of {of}", caption, points, partial(_draw, fits, columns), size),
        Exhibit(table, f"Calibration of {of}", of_the_table, lines, shown=shown),
    ]


def _draw(fits: Mapping[str, Reliability], columns: int, figure: Figure, _: pd.DataFrame) -> None:
    rows = -(-len(fits) // columns)
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[4.5, 1] * rows)
    for number, (name, fit) in enumerate(fits.items()):
        row, column = divmod(number, columns)
        axes = figure.add_subplot(grid[2 * row, column])
        _draw_panel(name, fit, axes, figure.add_subplot(grid[2 * row + 1, column], sharex=axes))


def _draw_panel(name: str, fit: Reliability, axes: Axes, below: Axes) -> None:
    bins, counts = fit.bins, fit.histogram
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.vlines(bins.predicted, bins.low, bins.high, BLUE, linewidth=0.8)
    axes.plot(bins.predicted, bins.observed, "o-", color=BLUE, linewidth=0.8)
    axes.set(title=shortened(name, 24), ylabel="observed share", xlim=(-0.02, 1.02), ylim=(-0.03, 1.03))
    axes.tick_params(labelbottom=False)
    below.bar(
        counts["from"],
        counts.subjects,
        counts["to"] - counts["from"],
        align="edge",
        color=GREY,
        edgecolor="white",
        linewidth=0.3,
    )
    below.locator_params(axis="y", nbins=2)
    below.set(xlabel="predicted probability", ylabel="people")
