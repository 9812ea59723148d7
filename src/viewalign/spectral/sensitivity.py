"""A classifier's weights, carried back from an embedding to the primary view's features."""

import numpy as np
from sklearn.linear_model import RidgeCV

from viewalign.preprocessing.scaling import Scaling
from viewalign.spectral.readout import fit_ridge


def feature_weights(X: np.ndarray, V: np.ndarray, y: np.ndarray, penalty: int) -> np.ndarray:
    """The weights on z-scored X that best reproduce the scores of the classifier fitted on V.

    An embedding that draws on other views is no linear function of X, so this is a ridge regression.
    """
    slopes, _ = fit_ridge(V[None], y, classify=True)
    scaled = Scaling.fit(X).filled(X)
    return RidgeCV(X.shape[1] * np.logspace(-3, 2, 11)).fit(scaled, V @ slopes[0, :, penalty]).coef_
