"""How each method's time and memory grow with a task's size, as fitted to `benchmarks/method_costs.py`."""

from dataclasses import dataclass

SUBJECTS, FEATURES = 400, 200  # the size that an effort's `seconds` are for
FEWEST_FEATURES = 100  # fewer save little


@dataclass(frozen=True)
class Effort:
    """That of one training set, at every point of the method's default grid.

    Attributes
    ----------
    least_seconds, seconds : the part that any size takes, and the part that grows.
    by_subjects, by_features : the powers with which it grows.
    copies, squares : how many arrays it holds of subjects x features, and of subjects x subjects.
    most_batch_mb : what it needs besides, once there are enough subjects to fill a batch.
    """

    least_seconds: float
    seconds: float
    by_subjects: float = 1.0
    by_features: float = 1.0
    copies: float = 7
    squares: float = 0
    most_batch_mb: float = 0

    def seconds_for(self, subjects: int, features: int) -> float:
        """The CPU time."""
        longer, wider = subjects / SUBJECTS, max(features, FEWEST_FEATURES) / FEATURES
        return self.least_seconds + self.seconds * longer**self.by_subjects * wider**self.by_features

    def mb_for(self, subjects: int, features: int) -> float:
        """The peak memory."""
        numbers = self.copies * subjects * features + self.squares * subjects**2
        return 8e-6 * numbers + self.most_batch_mb * min(subjects / 1600, 1)


_VAHL = Effort(0.1, 0.3, 1.2, 0.5, most_batch_mb=100)
_VAHL_OF_ONE_SETTING = Effort(0.04, 0.06, 1.2, 0.5, most_batch_mb=50)
_CONTROL = Effort(0.02, 0.015, copies=5)
EFFORTS = {
    "vahl_plus": Effort(0.15, 0.35, 1.06, 0.75, copies=12, most_batch_mb=200),
    **dict.fromkeys(["vahl", "vahl_euclidean"], _VAHL),
    **dict.fromkeys(["vahl_unaligned", "vahl_complete"], _VAHL_OF_ONE_SETTING),
    "zero": Effort(0.02, 0.07, 1.0, 1.5),
    "knn": Effort(0.2, 3.1, 1.4, 1.3, copies=17, squares=3),
    "em": Effort(0.1, 7.2, 1.0, 2.5, copies=12, most_batch_mb=100),
    "svd": Effort(0.15, 1.3, 0.9, 1.6, copies=18),
    **dict.fromkeys(["ensemble_1", "ensemble_2"], Effort(0.17, 0.035)),
    **dict.fromkeys(["imsf_1", "imsf_2"], Effort(0.07, 0.22, 0.8, 1.05)),
    "isfs": Effort(1.1, 0.9, 1.1, 0.85, copies=17),
    "msc": Effort(0.4, 1.0, 1.0, 0.7, copies=13),
    "svm": Effort(0.02, 0.025, 1.0, 1.3),
    "mk_svm": Effort(0.7, 0.55, 1.1, 1.0, squares=0.2),
    "logistic": Effort(0.07, 0.1, 1.0, 0.8),
    "ridge": Effort(0.02, 0.04, copies=6),
    "cox": Effort(0.02, 0.08, 1.0, 1.2, copies=6),
    "boosting": Effort(0.17, 0.3, 0.8),
    **dict.fromkeys(["availability", "covariates", "site"], _CONTROL),
}
# A user's estimator could be anything, so this is for one point of its grid, and allows for a kernel or a forest.
OWN = Effort(0.3, 0.5, 1.3, 1.0, copies=12, most_batch_mb=500)
