"""Judging predictions of a measurement."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq

from viewalign.core.disclosure import binned
from viewalign.core.prediction import LEVEL, Prediction
from viewalign.core.target import Target
from viewalign.evaluation.intervals import (
    EDGE,
    UNDEFINED,
    Bounded,
    Z,
    effective_size,
    inflation,
    log_margin,
    mean_loss,
    score_interval,
)
from viewalign.evaluation.scorers.base import FOLD, Scored, Scorer
from viewalign.evaluation.scorers.calibration import calibration_line, slope_inflation
from viewalign.evaluation.statistics import corrected_test, folds_per_repeat

R2_INFLATION = 0.5  # beyond the AUC's, as fitted to simulations


class NumericScorer(Scorer):
    """A score is the predicted value."""

    metrics = ("R2", "MAE", "correlation", "coverage")
    headline = ("R2", "MAE")
    main_metric = "R2"
    chance = 0.0

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """R2, over the inner folds pooled."""
        observed = np.concatenate([target.values for target in targets])
        return 1 - np.mean((np.hstack(scores) - observed) ** 2, axis=1) / _variance(observed)

    def columns(self, target: Target, prediction: Prediction) -> dict[str, np.ndarray]:
        """The observed and the predicted value, and the bounds of any prediction interval."""
        low, high = np.full((2, len(target)), np.nan) if prediction.interval is None else prediction.interval.T
        return {"y_true": target.values, "score": prediction.scores, "low": low, "high": high}

    def ranking_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Pearson's correlation, which needs three subjects and some spread on both sides."""
        both = rows[["y_true", "score"]].to_numpy().T
        is_defined = len(rows) >= 3 and np.ptp(both, axis=1).all()
        return {"correlation": float(np.corrcoef(both)[0, 1]) if is_defined else np.nan}

    def pooled_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """R2, the mean absolute error, and the share of values within their prediction intervals."""
        observed = rows.y_true.to_numpy()
        errors = observed - rows.score.to_numpy()
        return {
            "R2": float(1 - np.mean(errors**2) / _variance(observed)),
            "MAE": float(np.abs(errors).mean()),
            "coverage": float(_covered(rows).mean()),
        }

    def main_by_fold(self, rows: pd.DataFrame) -> pd.Series:
        """R2 against the variance of all the rows, as one small fold's own would only add noise."""
        squares = rows.assign(square=(rows.y_true - rows.score) ** 2).groupby(FOLD, sort=False).square.mean()
        return 1 - squares / _variance(rows.y_true.to_numpy())

    def losses(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The absolute error."""
        return {"MAE": (rows.y_true - rows.score).abs()}

    def bounded(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Bounded]:
        """The correlation's interval is from the spread between folds, or for one fold by Fisher's transformation."""
        found = {"R2": _r2(rows, scored), "MAE": mean_loss(rows, self.losses(rows)["MAE"], scored.trained)}
        if scored.is_part:
            return found
        covered = _covered(rows)
        size, share = effective_size(rows, covered), float(covered.mean())
        coverage = share, *score_interval(share, lambda truth: truth * (1 - truth) / size)
        return found | {"correlation": self._correlation(rows), "coverage": coverage}

    def details(self, rows: pd.DataFrame, scored: Scored) -> dict[str, pd.DataFrame]:
        """Predicted against observed in the first repeat, as the centres of small groups; and the calibration."""
        first = rows[rows.repeat == rows.repeat.min()]
        groups = binned(first[["y_true", "score"]].to_numpy(), first.person.to_numpy())
        points = [(*centre, size) for centre, size in groups]
        if not points:
            return {}
        return {
            "predicted": pd.DataFrame(points, columns=["observed", "predicted", "subjects"]),
            "line": _line(rows, scored.trained),
        }

    def _correlation(self, rows: pd.DataFrame) -> Bounded:
        by_fold = self.by_fold(rows).correlation.to_numpy()
        if len(by_fold) > 1:
            test = corrected_test(by_fold, folds_per_repeat(rows))
            return test.mean, float(np.clip(test.low, -1, 1)), float(np.clip(test.high, -1, 1))
        centre, margin = np.arctanh(np.clip(by_fold[0], EDGE - 1, 1 - EDGE)), Z / np.sqrt(rows.person.nunique() - 3)
        return by_fold[0], np.tanh(centre - margin), np.tanh(centre + margin)


def _line(rows: pd.DataFrame, trained: float) -> pd.DataFrame:
    """The slope of the observed on the predicted values, and their mean difference. Errors are summed by person."""

    def bounded(estimate: float, parts: pd.Series) -> Bounded:
        by_person = parts.groupby(rows.person).sum()
        margin = stats.t.ppf((1 + LEVEL) / 2, len(by_person) - 2) * np.sqrt(len(by_person) * by_person.var())
        return estimate, estimate - margin, estimate + margin

    errors, predicted = rows.y_true - rows.score, rows.score - rows.score.mean()
    intercept = bounded(errors.mean(), (errors - errors.mean()) / len(rows))
    if not np.ptp(predicted):
        return calibration_line(UNDEFINED, intercept)
    shares = predicted / np.sum(predicted**2)
    slope = float(shares @ rows.y_true)
    residuals = rows.y_true - rows.y_true.mean() - slope * predicted
    unexplained = min(np.mean(errors**2) / _variance(rows.y_true.to_numpy()), 1)
    widening = np.sqrt(slope_inflation(unexplained, rows.repeat.nunique(), trained))
    return calibration_line(bounded(slope, widening * shares * residuals), intercept)


def _variance(values: np.ndarray) -> float:
    return float(values.var()) if np.ptp(values) else np.nan


def _covered(rows: pd.DataFrame) -> pd.Series:
    return rows.y_true.between(rows.low, rows.high).astype(float).mask(rows.low.isna())


def _r2(rows: pd.DataFrame, scored: Scored) -> Bounded:
    """The interval is that of the logarithm of 1 - R2. Within sites, each site's mean and mean error are taken out."""
    errors, deviations = rows.y_true - rows.score, rows.y_true - rows.y_true.mean()
    if scored.within:
        sites = [rows[name] for name in ("repeat", *scored.within)]
        errors, deviations = (each - each.groupby(sites).transform("mean") for each in (errors, deviations))
    missed, variance = np.mean(errors**2), np.mean(deviations**2)
    if variance <= EDGE**2 * np.mean(rows.y_true**2):
        return UNDEFINED
    if not missed:
        return 1.0, 1.0, 1.0
    unexplained = missed / variance
    inflated = inflation(min(unexplained, 1), rows.repeat.nunique(), scored.trained) + R2_INFLATION * scored.trained
    margin = log_margin(rows, errors**2 / missed - deviations**2 / variance, inflated)
    high = max(1 - unexplained * np.exp(-margin), _least_high(unexplained, scored.trained / rows.person.nunique()))
    return 1 - unexplained, 1 - unexplained * np.exp(margin), high


def _least_high(unexplained: float, per_person: float) -> float:
    """A model that by chance learnt nothing gives all the mean, so its errors show no doubt. This bound allows for it.

    It is the score bound under normal theory, by which log(1 - R2) has the variance 4 R2 / n.
    """
    if not per_person:
        return -np.inf

    def beyond(log_ratio: float) -> float:
        return log_ratio - Z * np.sqrt(4 * (1 - left * np.exp(-log_ratio)) * per_person)

    left = min(unexplained, 1 - 1e-9)
    return 1 - left * np.exp(-brentq(beyond, 0, 3 * Z))
