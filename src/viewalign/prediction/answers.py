"""The columns of `predict`'s table that give the result, for each kind of outcome."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from viewalign.core.errors import InputError, listing
from viewalign.core.prediction import ZONES, Prediction
from viewalign.core.target import Classes, Numeric, TimeToEvent, TwoClasses, at_horizon
from viewalign.models.calibration import Logistic, Softmax
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.format1.model import FusedModel
from viewalign.prediction.frozen import Description

Estimator = PlusModel | FusedModel
Prevalence = float | Mapping[str, float]
Columns = dict[str, np.ndarray]


def at_prevalence(model: Estimator, description: Description, prevalence: Prevalence) -> Estimator:
    """The model, with probabilities for a setting that has this share of cases, or these shares of each class."""
    link, classes = model.link, description.classes
    if not isinstance(link, Logistic | Softmax):
        raise InputError("A prevalence can be set only for a model of classes.")
    if isinstance(link, Logistic) and not isinstance(prevalence, Mapping):
        prevalence = dict(zip(classes, (1 - prevalence, prevalence), strict=True))
    if not isinstance(prevalence, Mapping) or set(prevalence) != set(classes):
        raise InputError(f"Give the prevalence of each of {listing(classes, 25)}, as in {classes[0]}=0.5.")
    shares = np.array([prevalence[name] for name in classes], dtype=float)
    if not np.all((shares > 0) & (shares < 1)) or abs(shares.sum() - 1) > 0.011:
        raise InputError("A prevalence is a share between 0 and 1, such as 0.15, and those of all classes add up to 1.")
    if isinstance(link, Logistic):
        return replace(model, link=replace(link, prior=float(logit(shares[1]))))
    assert isinstance(model, PlusModel)
    return replace(model, link=replace(link, priors=np.log(shares / shares.sum())))


def result_columns(description: Description, prediction: Prediction) -> Columns:
    """The score, the probabilities and the call, as far as this kind of outcome has them."""
    scores, probability, classes = prediction.scores, prediction.probability, np.array(description.classes, object)
    if description.kind == Numeric.kind:
        assert prediction.interval is not None
        return {"score": scores, "low": prediction.interval[:, 0], "high": prediction.interval[:, 1]}
    assert probability is not None
    if description.kind == TwoClasses.kind:
        return {"score": scores, "probability": probability, "class": classes[calls(prediction)]}
    if description.kind == Classes.kind:
        return {"class": classes[calls(prediction)]} | _by_outcome(description, "p", probability)
    return {"score": scores} | _by_outcome(description, "risk", probability)


def calls(prediction: Prediction) -> np.ndarray:
    """Each subject's position among the classes."""
    return prediction.scores.argmax(axis=1) if prediction.scores.ndim > 1 else (prediction.scores > 0).astype(int)


def interval_columns(description: Description, prediction: Prediction, low: np.ndarray, high: np.ndarray) -> Columns:
    """`low` and `high`. Of several probabilities, they are the call's or the last horizon's; each has its own too."""
    if low.ndim == 1:
        return {"low": low, "high": high}
    is_time = description.kind == TimeToEvent.kind
    main = np.arange(len(low)), np.argmax(description.horizons) if is_time else calls(prediction)
    each = _by_outcome(description, "low", low) | _by_outcome(description, "high", high)
    return {"low": low[main], "high": high[main]} | each


def threshold_columns(model: Estimator, description: Description, prediction: Prediction) -> Columns:
    """What the probabilities are held against to give the class and the zone."""
    count = len(prediction.scores)
    if isinstance(model.link, Softmax):
        return _by_outcome(description, "prevalence", np.tile(np.exp(model.link.priors), (count, 1)))
    found = {name: np.full(count, value) for name, value in thresholds(model).items()}
    if found:
        found["zone"] = np.full(count, None) if prediction.zone is None else np.array(ZONES, object)[prediction.zone]
    return found


def thresholds(model: Estimator) -> dict[str, float]:
    """For two classes: the probabilities at which the call and the zone change. Format 1 has no zones."""
    if not isinstance(model.link, Logistic):
        return {}
    zones = model.zones if isinstance(model, PlusModel) else None
    lower, upper = (zones.lower, zones.upper) if zones else (np.nan, np.nan)
    scores = {"threshold": 0.0, "negative_below": lower, "positive_above": upper}
    return {name: float(expit(score + model.link.prior)) for name, score in scores.items()}


def _by_outcome(description: Description, name: str, values: np.ndarray) -> Columns:
    if description.kind == Classes.kind:
        return {f"{name}_{each}": column for each, column in zip(description.classes, values.T, strict=True)}
    return {at_horizon(name, each): column for each, column in zip(description.horizons, values.T, strict=True)}
