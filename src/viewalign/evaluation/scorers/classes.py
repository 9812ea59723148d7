"""Judging a diagnosis of several classes."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from viewalign.core.prediction import Prediction
from viewalign.core.target import Target
from viewalign.evaluation.intervals import UNDEFINED, Bounded, mean_loss, mean_of
from viewalign.evaluation.results import Reliability
from viewalign.evaluation.scorers.auc import auc, blockwise_auc
from viewalign.evaluation.scorers.base import Scored, Scorer, mean_where_defined
from viewalign.evaluation.scorers.calibration import reliability
from viewalign.evaluation.scorers.calls import BORDER_NOISE, bounded_shares_right, shares_right


class ClassesScorer(Scorer):
    """For the classes of these `names`. Subjects are ranked by their probabilities, and called by their scores."""

    headline = ("AUC", "BAC", "Brier")
    main_metric = "AUC"
    chance = 0.5

    def __init__(self, names: Sequence[str]) -> None:
        self._names = np.array(names)
        self._areas = [f"AUC_{name}" for name in names]
        self._sensitivities = [f"SEN_{name}" for name in names]
        self._pairs = {f"AUC_{names[a]}_vs_{names[b]}": (a, b) for a, b in combinations(range(len(names)), 2)}
        self.itemised = (*self._areas, *self._pairs, *self._sensitivities)
        self.metrics = ("ACC", "BAC", "AUC", "Brier", *self.itemised)

    def tuning_score(self, targets: Sequence[Target], scores: Sequence[np.ndarray]) -> np.ndarray:
        """The mean AUC of each class against the rest. Only a subject's differences between classes count."""
        by_class = []
        for target, part in zip(targets, scores, strict=True):
            relative = part - part.mean(axis=-1, keepdims=True)
            by_class += [auc(target.values == number, relative[..., number]) for number in range(len(self._names))]
        return mean_where_defined(by_class)

    def columns(self, target: Target, prediction: Prediction) -> dict[str, np.ndarray]:
        """The class, the call, and each class's probability."""
        assert prediction.probability is not None
        calls = {"y_true": self._names[target.values], "y_pred": self._names[prediction.scores.argmax(axis=1)]}
        return calls | {f"p_{name}": each for name, each in zip(self._names, prediction.probability.T, strict=True)}

    def scores(self, rows: pd.DataFrame) -> np.ndarray:
        """Rows x classes of probabilities."""
        return rows[[f"p_{name}" for name in self._names]].to_numpy()

    def ranking_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Each class against the rest, the mean of those, and each pair."""
        found = {name: float(auc(y[among], scores[among])) for name, among, y, scores in self._two_sided(rows, True)}
        return found | {"AUC": pd.Series(found)[self._areas].mean()}

    def pooled_metrics(self, rows: pd.DataFrame) -> dict[str, float]:
        """Those of the calls, and the Brier score."""
        found = shares_right(rows, {"ACC": rows.y_true.notna()} | self._members(rows))
        return found | {"BAC": pd.Series(found)[self._sensitivities].mean(), "Brier": self.losses(rows)["Brier"].mean()}

    def losses(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        """The squared errors of the probabilities, summed over the classes."""
        return {"Brier": pd.Series(np.sum((self.scores(rows) - self._indicators(rows)) ** 2, axis=1), rows.index)}

    def bounded(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Bounded]:
        """A mean is over the classes that have a figure."""
        found, blocks = bounded_shares_right(rows, {"ACC": rows.y_true.notna()}, scored.trained), scored.blocks(rows)
        found |= bounded_shares_right(rows, self._members(rows), scored.trained, noise=BORDER_NOISE)
        for name, among, y, scores in self._two_sided(rows, with_pairs=not scored.is_part):
            two_classes = rows.assign(y_true=y, score=scores)[among]
            found[name] = blockwise_auc(two_classes, blocks[among], scored.is_part, scored.trained)
        sensitivities, areas = (np.array([found[name] for name in each]) for each in (self._sensitivities, self._areas))
        ranked, shares = ~np.isnan(areas[:, 0]), self._indicators(rows).mean(axis=0)
        found["BAC"], found["AUC"] = mean_of(sensitivities[shares > 0].tolist()), UNDEFINED
        if ranked.any():
            # Each class is among the others' rest, so their AUCs go together: wholly, if there are only two.
            odds = shares[ranked] / (1 - shares[ranked])
            found["AUC"] = mean_of(areas[ranked].tolist(), np.where(np.eye(len(odds)), 1, np.outer(odds, odds)))
        return found | {"Brier": mean_loss(rows, self.losses(rows)["Brier"], scored.trained)}

    def details(self, rows: pd.DataFrame, scored: Scored) -> dict[str, pd.DataFrame]:
        """The confusion matrix, as the mean count a repeat of each class and call."""
        cells = pd.MultiIndex.from_product([self._names] * 2, names=["class", "call"])
        counts = rows.groupby(["y_true", "y_pred"]).size().reindex(cells, fill_value=0) / rows.repeat.nunique()
        return {"confusion": counts.reset_index(name="count")}

    def calibration(self, rows: pd.DataFrame, scored: Scored) -> dict[str, Reliability]:
        """Of each class against the rest."""
        by_class = zip(self._names.tolist(), self._indicators(rows).T, self.scores(rows).T, strict=True)
        return {name: reliability(y, p, rows, scored.trained) for name, y, p in by_class if 0 < y.mean() < 1}

    def _indicators(self, rows: pd.DataFrame) -> np.ndarray:
        return (rows.y_true.to_numpy(str)[:, None] == self._names).astype(int)

    def _members(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        return {metric: rows.y_true == name for metric, name in zip(self._sensitivities, self._names, strict=True)}

    def _two_sided(
        self, rows: pd.DataFrame, with_pairs: bool
    ) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
        """Each AUC's name, a mask of the rows that it counts, who is a case, and the scores."""
        y, p = self._indicators(rows), self.scores(rows)
        for number, name in enumerate(self._areas):
            yield name, np.ones(len(y), dtype=bool), y[:, number], p[:, number]
        if with_pairs:
            logs = np.log(np.maximum(p, np.finfo(float).tiny))
            for name, (first, second) in self._pairs.items():
                yield name, y[:, first] + y[:, second] > 0, y[:, first], logs[:, first] - logs[:, second]
