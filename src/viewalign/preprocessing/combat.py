"""ComBat (Johnson et al. 2007): each site's shift and scale of each feature, shrunk by empirical Bayes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from viewalign.core.cohort import Cohort
from viewalign.core.disclosure import FEWEST_SHOWN, rare_levels
from viewalign.preprocessing.adjustment import columns_by_pattern, covariate_scaling, slopes_beside
from viewalign.preprocessing.scaling import Scaling

FEWEST_FEATURES = 3  # of a modality at a site, to give priors
TOLERANCE, MOST_ROUNDS = 1e-8, 200


@dataclass(frozen=True)
class ComBat:
    """Features lose their site's shift, and their distance from what `keep` predicts takes the pooled scale.

    A site that training never saw, or an unknown one, is left as it is. So is a constant feature, and a feature at a
    site where under five people have it, since the shift would describe them. Gaps stay gaps.

    Attributes
    ----------
    scaling : of the kept covariates.
    centre, slopes : each feature's mean over the sites, and covariates x features of its dependence on them.
    shifts, scales : sites x features.
    """

    scaling: Scaling
    centre: np.ndarray
    slopes: np.ndarray
    shifts: np.ndarray
    scales: np.ndarray

    @classmethod
    def fit(cls, training: Cohort) -> "ComBat":
        """Each modality has priors of its own."""
        X, sites, kept = training.X, _indicators(training), _kept(training)
        scaling = covariate_scaling(kept, training.who)
        covariates = scaling.filled(kept)
        counts = people_by_site(~np.isnan(X), sites, training.who)
        X = np.where(sites @ (counts >= FEWEST_SHOWN) > 0, X, np.nan)
        centre, slopes, spread = _pooled_model(X, training, covariates)
        standardised = (X - centre - covariates @ slopes) / np.where(spread > 0, spread, np.nan)
        shifts, scales = np.zeros(counts.shape), np.ones(counts.shape)
        for site, members in enumerate(sites.T > 0):
            for block in training.columns.values():
                columns = np.arange(X.shape[1])[block]
                columns = columns[(counts[site, columns] >= FEWEST_SHOWN) & (spread[columns] > 0)]
                shift, variance = _site_effects(standardised[np.ix_(members, columns)])
                shifts[site, columns], scales[site, columns] = shift * spread[columns], np.sqrt(variance)
        return cls(scaling, centre, slopes, shifts, scales)

    def apply(self, X: np.ndarray, cohort: Cohort) -> np.ndarray:
        """`X`, which has one row for each of the cohort's subjects, as if all were from the average site."""
        sites = _indicators(cohort)
        expected = self.centre + self.scaling.filled(_kept(cohort)) @ self.slopes
        shifts, scales = sites @ self.shifts, 1 + sites @ (self.scales - 1)
        return np.where((shifts == 0) & (scales == 1), X, expected + (X - expected - shifts) / scales)


def people_by_site(measured: np.ndarray, sites: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Sites x columns: how many `people` have a row there that is `measured`."""
    frame = pd.DataFrame(measured)
    return np.array([frame[members].groupby(people[members]).any().sum() for members in sites.T == 1])


def _indicators(cohort: Cohort) -> np.ndarray:
    assert cohort.sites is not None
    return np.nan_to_num(cohort.sites)


def _kept(cohort: Cohort) -> np.ndarray:
    return np.empty((len(cohort.subjects), 0)) if cohort.kept is None else cohort.kept


def _pooled_model(X: np.ndarray, training: Cohort, covariates: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each feature's mean, its slopes on the covariates within the sites, and the spread of what is left."""
    sites, kept, people = _indicators(training), _kept(training), training.who
    centre, spread = np.zeros((2, X.shape[1]))
    slopes = np.zeros((covariates.shape[1], X.shape[1]))
    for rows, columns in columns_by_pattern(X):
        values, predictors, members = X[np.ix_(rows, columns)], covariates[rows], sites[rows]
        averaging = members.T / np.maximum(members.sum(axis=0), 1)[:, None]
        rare = rare_levels(kept[rows], people[rows])
        within, varying, effects = (part - members @ (averaging @ part) for part in (values, predictors, rare))
        slopes[:, columns] = slopes_beside(varying, within, effects)
        centre[columns] = np.mean(values - predictors @ slopes[:, columns], axis=0)
        left = np.sqrt(np.mean((within - varying @ slopes[:, columns]) ** 2, axis=0))
        spread[columns] = np.where(left > 1e-9 * values.std(axis=0), left, 0)
    return centre, slopes, spread


def _site_effects(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One site's mean and variance of each standardised feature. With too few features for priors, only the mean."""
    if not values.size:
        return np.zeros(0), np.ones(0)
    n, means, variances = np.sum(~np.isnan(values), axis=0), np.nanmean(values, axis=0), np.nanvar(values, 0, ddof=1)
    if values.shape[1] < FEWEST_FEATURES or variances.var() < 1e-12:
        return means, np.ones(len(means))
    # A normal prior for the means and an inverse gamma one for the variances, each matched to their moments.
    prior_mean, prior_variance = means.mean(), means.var(ddof=1)
    typical, scatter = variances.mean(), variances.var(ddof=1)
    shape, rate = 2 + typical**2 / scatter, typical + typical**3 / scatter
    variance = np.maximum(variances, 1e-12)
    for _ in range(MOST_ROUNDS):
        shift = (n * prior_variance * means + variance * prior_mean) / (n * prior_variance + variance)
        squares = (n - 1) * variances + n * (means - shift) ** 2
        previous, variance = variance, (rate + squares / 2) / (shape + n / 2 - 1)
        if np.max(np.abs(variance / previous - 1)) < TOLERANCE:
            break
    return shift, variance
