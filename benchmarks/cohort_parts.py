"""Outcomes with their tasks, and modalities with gaps, from public tables."""

import numpy as np
from SurvSet.data import SurvLoader


def two_classes(is_case):
    return is_case.map({True: "case", False: "control"}).to_frame("label"), {"positive": "case", "negative": "control"}


def classes(labels):
    return labels.astype(str).to_frame("label"), {"classes": sorted(labels.astype(str).unique())}


def target(values):
    return values.to_frame("outcome"), {"target": "outcome"}


def halved(*blocks):
    rng = np.random.default_rng(0)
    return [blocks[0], *(block[rng.random(len(block)) < 0.5] for block in blocks[1:])]


def survival(name, first):
    """A cohort of SurvSet. Its first modality has the columns that match the pattern `first`."""
    data = SurvLoader().load_dataset(name)["df"]
    features = data.drop(columns=["pid", "time", "event"])
    clinical = features.filter(regex=first)
    outcome = data[["time", "event"]], {"time": "time", "event": "event"}
    return outcome, halved(clinical, features.drop(columns=clinical.columns))


def by_the_median_time(name, first):
    """As two classes: an event by the median time of the events, or none. Those censored earlier are left out."""
    (data, _), blocks = survival(name, first)
    horizon = data.time[data.event == 1].median()
    known = data[(data.event == 1) | (data.time > horizon)]
    return two_classes(known.time <= horizon), blocks
