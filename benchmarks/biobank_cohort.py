"""A simulated biobank: 200 correlated features in three modalities, and a disease with linear and nonlinear causes."""

import numpy as np
import pandas as pd
from scipy.special import expit

# Each modality's number of features, and the share of subjects who have it.
MODALITIES = {"MRI": (120, 1.0), "blood": (60, 0.7), "PET": (20, 0.4)}
FEATURES, FACTORS = 200, 10
# The standard deviation of each part of the log odds.
SIGNALS = {
    "mixed": {"linear": 1.0, "curves": 0.6, "pairs": 0.6, "rules": 0.6},
    "linear": {"linear": 1.4},
    "curves": {"linear": 0.7, "curves": 1.2},
    "pairs": {"linear": 0.7, "pairs": 1.2},
    "rules": {"linear": 0.7, "rules": 1.2},
    "none": {},
}


def parts_of_log_odds(Z, rng):
    """Forty slopes; four U shapes and four cut-offs; four products of two features; and four rules on three."""

    def some(count):
        return Z[:, rng.choice(FEATURES, count, replace=False)]

    return {
        "linear": some(40) @ rng.normal(size=40),
        "curves": np.abs(some(4)).sum(axis=1) + (some(4) > rng.uniform(-1, 1, 4)).sum(axis=1),
        "pairs": np.sum(some(4) * some(4), axis=1),
        "rules": np.sum((some(4) > 0) & (some(4) < 0.5) & (some(4) > -0.5), axis=1),
    }


def simulate_biobank(subjects, signal="mixed", seed=0):
    """The diagnosis, and each modality's table. A third of the features are skewed, and 1% of the cells are blank."""
    design, rng = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    loadings = design.normal(size=(FACTORS, FEATURES)) * np.sqrt(0.5 / FACTORS)
    Z = rng.normal(size=(subjects, FACTORS)) @ loadings + np.sqrt(0.5) * rng.normal(size=(subjects, FEATURES))
    parts = parts_of_log_odds(Z, design)
    log_odds = sum(
        size * (parts[name] - parts[name].mean()) / parts[name].std() for name, size in SIGNALS[signal].items()
    )
    ids = pd.Index([f"P{number:06}" for number in range(subjects)], name="subject_id")
    y = pd.Series(rng.random(subjects) < expit(log_odds - 1.5), ids)

    X = 10 + np.where(np.arange(FEATURES) % 3, Z, np.exp(0.6 * Z))
    X[rng.random(X.shape) < 0.01] = np.nan
    tables, start = {}, 0
    for name, (width, share) in MODALITIES.items():
        table = pd.DataFrame(X[:, start : start + width].round(4), ids).add_prefix(f"{name}_")
        tables[name], start = table[rng.random(subjects) < share], start + width
    return y, tables
