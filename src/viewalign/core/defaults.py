"""Defaults that the config and the estimators share."""

BETAS = (1e-3, 1e-2, 1e-1, 1.0)
MEMBER_THRESHOLD = 1e-3
MIN_VIEW_SIZE = 20
STORED_METHOD = "vahl_plus"  # the one that final models and added values are of
SENSITIVITY = SPECIFICITY = 0.9  # that the two thresholds aim at
NEIGHBOURS = (3, 5, 7, 9, 11, 15)
FEWEST_PER_CLASS = 3  # for a part of the training set to get a model of its own
EXTERNAL_SUFFIX = "+external"  # on the external cohort's modalities; no modality's own name has a plus
DRAWS = 5  # balanced samples of a training set, for a method that cannot adjust its own target
FEWEST_FOR_INTERACTIONS = 2000  # training people, for vahl_plus to search for them
OTHER_DIAGNOSIS = "a diagnosis outside this task"  # the one reason to leave someone out that is no lack of data
