"""What a model of two classes is worth for decisions: its two thresholds, and its net benefit."""

import numpy as np
import pandas as pd

from viewalign.core.prediction import ZONES
from viewalign.evaluation.intervals import Bounded
from viewalign.evaluation.results import Decisions
from viewalign.evaluation.scorers.calls import bounded_shares_right

RISK_THRESHOLDS = np.arange(1, 100) / 100


def decision_summary(rows: pd.DataFrame, trained: float = 1.0) -> Decisions | None:
    """For one method's rows of predictions, if they have a `zone`. `trained` is as in `Scored`."""
    if "zone" not in rows or rows.empty:
        return None
    counts = pd.crosstab(rows.zone, rows.y_true).reindex(index=ZONES, columns=[1, 0], fill_value=0)
    counts = counts.set_axis(["cases", "controls"], axis=1) / rows.repeat.nunique()
    return Decisions(_zone_metrics(rows, trained), counts.rename_axis("zone").reset_index(), net_benefit(rows))


def _zone_metrics(rows: pd.DataFrame, trained: float) -> pd.DataFrame:
    is_case = rows.y_true == 1
    negative, intermediate, positive = (rows.zone == name for name in ZONES)
    shares = {  # whom each counts, and which of them count in favour
        "SEN": (is_case, ~negative),
        "SPE": (~is_case, ~positive),
        "PPV": (positive, is_case),
        "NPV": (negative, ~is_case),
        "ACC": (~intermediate, positive == is_case),
        "intermediate": (rows.zone.notna(), intermediate),
    }
    found: dict[str, Bounded] = {}
    for name, (counted, favours) in shares.items():
        judged = rows.assign(y_pred=rows.y_true.where(favours, -1))
        found |= bounded_shares_right(judged, {name: counted}, trained, by_call=("PPV", "NPV", "ACC"))
    return pd.DataFrame.from_dict(found, "index", columns=["mean", "low", "high"]).reset_index(names="metric")


def net_benefit(rows: pd.DataFrame) -> pd.DataFrame:
    """Vickers and Elkin's (2006): true positives a subject, less false ones weighed by the odds of the threshold."""
    is_case, odds = (rows.y_true == 1).to_numpy(), RISK_THRESHOLDS / (1 - RISK_THRESHOLDS)

    def benefit(risks: np.ndarray) -> np.ndarray:
        acted = risks[:, None] >= RISK_THRESHOLDS
        return (acted[is_case].sum(axis=0) - odds * acted[~is_case].sum(axis=0)) / len(rows)

    by_model, for_all = benefit(rows.probability.to_numpy()), benefit(np.ones(len(rows)))
    return pd.DataFrame({"threshold": RISK_THRESHOLDS, "by the model": by_model, "everyone": for_all, "nobody": 0.0})
