"""The migration of model format 1, which left its parts and their constants unsaid. They are stated here."""

from collections.abc import Mapping
from typing import Any

import numpy as np

LEARNERS = ("linear", "kernel", "hypergraph")
HYPEREDGE_SIZES = [5, 10, 20, 40]
MOST_LANDMARKS = 800
FAR = 1.5  # training ranges beyond the training range
FARTHEST_COVARIATE = 10  # standard deviations
FEWEST_SHARE = 0.1  # of a modality's values

Node = dict[str, Any]
Arrays = Mapping[str, np.ndarray]


def upgraded(description: Node, arrays: Arrays) -> Node:
    """The description that format 2 would have, with the arrays in their places."""
    steps = []
    if description["covariates"]:
        scaling = _part("z_scores", **_under("covariate_scaling", arrays))
        steps.append(_part("linear_adjustment", scaling=scaling, slopes=arrays["adjustment.slopes"]))
    pipeline = _part(
        "pipeline",
        preprocessing=_part("preprocessing", steps=steps),
        estimator=_estimator(list(description["inputs"]), arrays),
    )
    stored = _under("images", arrays)
    images = {
        name: _part("volume", data=data, affine=stored[f"{name}_affine"])
        for name, data in stored.items()
        if not name.endswith("_affine")
    }
    adjuster_norms = {"confounders": _covariate_norms(arrays)} if description["covariates"] else {}
    return _part(
        "model",
        description=_description(description),
        pipeline=pipeline,
        images={"named": images},
        norms={"named": {name: _modality_norms(number, arrays) for number, name in enumerate(description["inputs"])}},
        adjuster_norms={"named": adjuster_norms},
        profiles={"named": {}},
        provenance=None,
    )


def _modality_norms(number: int, arrays: Arrays) -> Node:
    """The file has the range of the adjusted values alone, so that of the raw ones allows for the adjustment."""
    own = arrays["model.modality"] == number
    low, high = arrays["ranks.knots"][own][:, [0, -1]].T
    varies = high > low
    if "adjustment.slopes" in arrays:
        allowance = 3 * np.abs(arrays["adjustment.slopes"][:, own]).sum(axis=0)
        low, high = low - allowance, high + allowance
    factor = np.divide(high, low, np.ones_like(low), where=low > 0) ** FAR
    by_difference = [low - FAR * (high - low), high + FAR * (high - low)]
    limits = np.where(low > 0, [low / factor, high * factor], by_difference)
    return _norms(low, high, np.where(varies, limits, [[-np.inf], [np.inf]]), int(FEWEST_SHARE * own.sum()))


def _covariate_norms(arrays: Arrays) -> Node:
    centre, factor = arrays["covariate_scaling.centre"], arrays["covariate_scaling.factor"]
    spread = np.divide(1, factor, np.zeros_like(factor), where=factor > 0)
    limits = centre + FARTHEST_COVARIATE * np.array([-spread, spread])
    limits = np.array([np.minimum(limits[0], 0), np.maximum(limits[1], 1)])  # an indicator is 0 or 1, however rare
    return _norms(centre - 2 * spread, centre + 2 * spread, np.where(factor > 0, limits, [[-np.inf], [np.inf]]), 0)


def _norms(low: np.ndarray, high: np.ndarray, limits: np.ndarray, fewest: int) -> Node:
    unknown = np.full(len(low), np.nan)
    return _part(
        "norms",
        usual=np.array([low, unknown, high]),
        controls=np.array([unknown] * 3),
        limits=limits,
        offset=unknown,
        row_limits=np.array([[-np.inf] * 2, [np.inf] * 2]),
        fewest=fewest,
    )


def _part(name: str, /, **fields: Any) -> Node:
    return {"part": name, "fields": fields}


def _under(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {key.removeprefix(f"{prefix}."): array for key, array in arrays.items() if key.startswith(f"{prefix}.")}


def _description(old: Node) -> Node:
    return _part(
        "description",
        task=old["task"],
        kind="two_classes",
        classes=old["classes"],
        horizons=[],
        outcome=[],
        id_column=old["id_column"],
        inputs={"named": {name: _recipe(recipe) for name, recipe in old["inputs"].items()}},
        adjusters={"named": {"confounders": _recipe(old["covariates"])} if old["covariates"] else {}},
        simulated=old["simulated"],
    )


def _recipe(old: Node) -> Node:
    if old["images"]:
        always = {"region_source": "atlas", "composite": [], "tracers": [], "window": "all", "template": "template"}
        return _part("images", features=old["features"], **always, **old["images"])
    settings = {"id": None, "ratios": [], "divide_by": None, "long": None} | old["table"]
    settings["where"] = {"named": settings.get("where", {})}
    return _part("table", features=old["features"], **settings)


def _estimator(modalities: list[str], arrays: Arrays) -> Node:
    everything = list(range(len(modalities)))
    branches = [_branch([number], 1, _under(f"view{number}", arrays)) for number in everything]
    if len(modalities) > 1:
        branches.append(_branch(everything, 2, _under(f"view{len(modalities)}", arrays)))
    fusions = {name: _part("discriminant_fusion", **_under(f"across_views_{name}", arrays)) for name in LEARNERS}
    slope, intercept, prior = arrays["model.calibration"].tolist()
    return _part(
        "fused_branches",
        modalities=modalities,
        modality_of_column=arrays["model.modality"],
        ranks=_part("ranks", **_under("ranks", arrays)),
        branches=branches,
        across_branches={"named": fusions},
        across_learners=_part("discriminant_fusion", **_under("across_learners", arrays)),
        link=_part("platt_calibration", slope=slope, intercept=intercept, prior=prior),
    )


def _branch(modalities: list[int], fewest: int, view: Arrays) -> Node:
    learners = {}
    if view:
        subjects, linear, kernel = view["subjects"], view["linear"], view["kernel"]
        marks = np.linspace(0, len(subjects) - 1, min(len(subjects), MOST_LANDMARKS)).round().astype(int)
        learners["linear"] = _part("linear", slopes=linear[:-1], intercept=float(linear[-1]))
        learners["kernel"] = _part(
            "gaussian_kernel",
            landmarks=subjects[marks],
            relevance=view["relevance"],
            coefficients=kernel[:-1],
            intercept=float(kernel[-1]),
        )
        learners["hypergraph"] = _part(
            "neighbour_hypergraph", members=subjects, labels=view["smoothed"], sizes=HYPEREDGE_SIZES
        )
    return _part("branch", modalities=modalities, fewest_modalities=fewest, learners={"named": learners})
