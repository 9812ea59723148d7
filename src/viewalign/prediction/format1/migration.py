"""The migration of model format 1, which left its parts and their constants unsaid. They are stated here."""

from collections.abc import Mapping
from typing import Any

import numpy as np

LEARNERS = ("linear", "kernel", "hypergraph")
HYPEREDGE_SIZES = [5, 10, 20, 40]
MOST_LANDMARKS = 800
FAR = 1.5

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
    return _part("model", description=_description(description), pipeline=pipeline, images={"named": images})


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
        id_column=old["id_column"],
        inputs={"named": {name: _recipe(recipe) for name, recipe in old["inputs"].items()}},
        adjusters={"named": {"confounders": _recipe(old["covariates"])} if old["covariates"] else {}},
        simulated=old["simulated"],
    )


def _recipe(old: Node) -> Node:
    if old["images"]:
        always = {"region_source": "atlas", "composite": [], "tracers": [], "window": "all", "template": "template"}
        return _part("images", features=old["features"], **always, **old["images"])
    settings = {"id": None, "ratios": [], "divide_by": None} | old["table"]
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
        ranks=_part("ranks", far=FAR, **_under("ranks", arrays)),
        branches=branches,
        across_branches={"named": fusions},
        across_learners=_part("discriminant_fusion", **_under("across_learners", arrays)),
        calibration=_part("platt_calibration", slope=slope, intercept=intercept, prior=prior),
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
