"""Predicted against observed shares."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from viewalign.evaluation.results import Reliability
from viewalign.report.exhibit import Exhibit, shortened

MOST_DESCRIBED = 6


def calibration_exhibit(name: str, title: str, fits: Mapping[str, Reliability]) -> Exhibit:
    """One line for each of the `fits`, which are by what the probabilities are of."""
    scores = [
        f"{fit.brier:.3f} (always giving the overall share would score {fit.brier_of_prevalence:.3f})"
        for fit in fits.values()
    ]
    if len(fits) > 1:
        scores = [f"{of} {fit.brier:.3f} ({fit.brier_of_prevalence:.3f})" for of, fit in fits.items()]
    lead = "Brier score" if len(fits) == 1 else "Brier scores, each with that of always giving the overall share:"
    caption = "Each point is an equal share of the subjects."
    if len(fits) <= MOST_DESCRIBED:
        caption = f"{lead} {'; '.join(scores)}. {caption}"
    table = pd.concat([fit.bins.assign(Brier=fit.brier, of=of) for of, fit in fits.items()], ignore_index=True)
    return Exhibit(name, title, caption, table, _draw)


def _draw(figure: Figure, table: pd.DataFrame) -> None:
    axes, parts = figure.subplots(), dict(list(table.groupby("of", sort=False)))
    axes.plot([0, 1], [0, 1], ":", color="grey")
    lines = [axes.plot(rows.predicted, rows.observed, "o-", markersize=4)[0] for rows in parts.values()]
    axes.set(xlabel="predicted probability", ylabel="observed share", aspect="equal")
    axes.legend(lines, map(shortened, parts), loc="best", fontsize=8, ncols=1 + len(parts) // 8)
