"""Finding the few features that matter far more than the rest, if there are any."""

import numpy as np
from scipy.special import expit, logsumexp

MOST_EFFECTS, ROUNDS = 5, 3
EFFECT_SIZES = np.array([2, 5, 15, 50, 200])[:, None]  # prior variances, over that of a typical feature's estimate
SCEPTICISM = 2.0  # the prior log odds against there being any such feature
LEAST_CHANCE = 0.2


def standout_chances(X: np.ndarray, y: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """For each column of `X`, the chance that it has an effect on `y` beyond the model whose `precision` is given.

    It is a sum of single effects, each fitted to what the others leave (Wang et al. 2020).
    """
    whitened = precision @ X
    information = np.sum(X * whitened, axis=0)
    varies = information > 1e-6
    if not varies.any():
        return np.zeros(X.shape[1])
    X, whitened, information = X[:, varies], whitened[:, varies], information[varies]
    signal = EFFECT_SIZES * information / np.median(information)
    kept = signal / (1 + signal)
    slopes, chances = np.zeros((MOST_EFFECTS, X.shape[1], y.shape[1])), np.zeros((MOST_EFFECTS, len(varies)))
    for _ in range(ROUNDS):
        for effect in range(MOST_EFFECTS):
            fits = whitened.T @ (y - X @ (slopes.sum(axis=0) - slopes[effect]))
            log_factors = (kept * np.sum(fits**2, axis=1) / information - y.shape[1] * np.log1p(signal)) / 2
            total = logsumexp(log_factors)
            exists = expit(total - np.log(log_factors.size) - SCEPTICISM - np.log(effect + 1))
            weights = exists * np.exp(log_factors - total)
            slopes[effect] = fits * (np.sum(weights * kept, axis=0) / information)[:, None]
            chances[effect, varies] = weights.sum(axis=0)
        if chances.sum() < LEAST_CHANCE:
            break
    return chances.sum(axis=0)


def relevance_from(chances: np.ndarray) -> np.ndarray:
    """What multiplies each feature. One that surely stands out gets a tenth of the variance that all had together."""
    variances = 1 + chances * len(chances) / (2 * MOST_EFFECTS)
    return np.sqrt(variances / variances.mean())
