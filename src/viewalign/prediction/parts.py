"""The names under which a model's parts, and their fields, are stored.

Files hold these names, never Python's. When a class or a field is renamed, its stored name stays. When a part comes to
compute something else, it is a new part with a new name.
"""

from viewalign.imaging.volume import Volume
from viewalign.models.calibration import Hazard, Line, Logistic, Softmax
from viewalign.models.pipeline import Pipeline
from viewalign.models.plus.branch import Branch
from viewalign.models.plus.completion import Completion
from viewalign.models.plus.evidence import Evidence
from viewalign.models.plus.model import PlusModel
from viewalign.models.plus.terms import Features, Interaction, Similarities, Steps
from viewalign.models.zones import Zones
from viewalign.prediction.format1.fusion import Fusion
from viewalign.prediction.format1.learners import HypergraphLearner, KernelLearner, LinearLearner
from viewalign.prediction.format1.model import FusedModel, LearnerBranch
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.inputs import ImageRecipe, TableRecipe
from viewalign.prediction.norms import Norms
from viewalign.prediction.profiles import Profiles
from viewalign.prediction.results import Provenance
from viewalign.preprocessing.adjustment import Adjustment
from viewalign.preprocessing.combat import ComBat
from viewalign.preprocessing.ranks import Ranks
from viewalign.preprocessing.scaling import Scaling
from viewalign.preprocessing.steps import Preprocessing


class Part:
    """A dataclass and its stored fields: those of the `same` name in the class, and others as stored="attribute"."""

    def __init__(self, dataclass: type, /, *same: str, **renamed: str) -> None:
        self.dataclass = dataclass
        self.attributes = {name: name for name in same} | renamed


PARTS = {
    "model": Part(
        FrozenModel, "description", "pipeline", "images", "norms", "adjuster_norms", "profiles", "provenance"
    ),
    "description": Part(
        Description, "task", "kind", "classes", "horizons", "outcome", "id_column", "inputs", "adjusters", "simulated"
    ),
    "table": Part(
        TableRecipe, "features", "columns", "id", "where", "missing", "categorical", "ratios", "divide_by", "long"
    ),
    "images": Part(
        ImageRecipe,
        "features",
        "kind",
        "space",
        "region_source",
        "regions",
        "voxel_size",
        "as_volumes",
        "reference",
        "reference_mask",
        "composite",
        "tracers",
        "window",
        "min_coverage",
        "icv",
        "anatomy",
        "resolution",
        "template",
    ),
    "norms": Part(Norms, "usual", "controls", "limits", "offset", "row_limits", "fewest"),
    "profiles": Part(Profiles, "means", "counts", "spread"),
    "provenance": Part(
        Provenance, "version", "people", "cohort", "folds", "metrics", "main_metric", "by_pattern", "zones", "cautions"
    ),
    "volume": Part(Volume, "data", "affine"),
    "pipeline": Part(Pipeline, "preprocessing", "estimator"),
    "preprocessing": Part(Preprocessing, "steps"),
    "linear_adjustment": Part(Adjustment, "scaling", "slopes"),
    "combat": Part(ComBat, "scaling", "centre", "slopes", "shifts", "scales"),
    "z_scores": Part(Scaling, "centre", "factor"),
    "ranks": Part(Ranks, "knots", "levels"),
    "blended_branches": Part(
        PlusModel,
        "ranks",
        "scaling",
        "completion",
        "branches",
        "joint",
        "joint_share",
        "mixing",
        "link",
        "zones",
        "evidence",
        modalities="names",
        modality_of_column="modality",
    ),
    "zones": Part(Zones, "lower", "upper"),
    "evidence": Part(Evidence, "signal", "correlation", "error", "variance"),
    "completion": Part(Completion, "axes", "spreads", "covariance"),
    "additive_branch": Part(Branch, "modalities", "terms", "coefficients", "intercept"),
    "features": Part(Features, "columns", "relevance", "robust"),
    "steps": Part(Steps, "columns", "relevance", "knots", "sharpness"),
    "interaction": Part(Interaction, "columns", "knots", "sharpness"),
    "similarities": Part(Similarities, "landmarks", "relevance", "block", "rates", "weights"),
    "platt_calibration": Part(Logistic, "slope", "intercept", "prior"),
    "softmax_calibration": Part(Softmax, "slope", "intercepts", "priors"),
    "cox_calibration": Part(Hazard, "slope", "intercept", "baseline"),
    "conformal_line": Part(Line, "slope", "intercept", "margin", "widening"),
    # The rest are only in models of format 1.
    "fused_branches": Part(
        FusedModel,
        "ranks",
        "branches",
        "across_branches",
        "across_learners",
        "link",
        modalities="names",
        modality_of_column="modality",
    ),
    "branch": Part(LearnerBranch, "modalities", "learners", fewest_modalities="fewest"),
    "linear": Part(LinearLearner, "slopes", "intercept"),
    "gaussian_kernel": Part(KernelLearner, "landmarks", "relevance", "coefficients", "intercept"),
    "neighbour_hypergraph": Part(HypergraphLearner, "members", "labels", "sizes"),
    "discriminant_fusion": Part(Fusion, "middle", "spread", "skill", "correlation", "shrinkage"),
}
