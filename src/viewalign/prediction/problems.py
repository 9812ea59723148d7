"""Why a subject's score is withheld or doubtful."""

from collections import defaultdict

import numpy as np

# Each kind, as what follows "N subjects".
TOO_FEW = "have too few values of a modality"
IMPOSSIBLE = "have an impossible value"
DISPLACED = "have a row that is shifted or scaled as a whole"
SHIFTED_TABLE = "are in a table that is shifted as no mix of classes explains"
UNSEEN_CATEGORY = "have a category that the model does not know"
UNKNOWN_SITE = "are of no site that the model knows, and are not harmonised"
NO_COVARIATE = "lack a covariate"
OPEN_CALL = "get no class, as it depends on what is not known of them"
NO_SCORE = "have no modality that the model can use, and no score"

MOST_NAMED = 5


class Problems:
    """Those found among a `count` of subjects: by kind a mask, and by subject some sentences."""

    def __init__(self, count: int) -> None:
        self.masks: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(count, dtype=bool))
        self.sentences: list[list[str]] = [[] for _ in range(count)]

    def add(self, kind: str, rows: int | np.ndarray, sentence: str) -> None:
        """For one row number, or for a mask."""
        for row in np.flatnonzero(rows) if isinstance(rows, np.ndarray) else [rows]:
            self.masks[kind][row] = True
            self.sentences[row].append(sentence)

    @property
    def texts(self) -> np.ndarray:
        """Each subject's sentences as one text, which is empty if there are none."""
        return np.array([" ".join(each) for each in self.sentences], dtype=object)


def some_of(phrases: list[str]) -> str:
    """The first few, and how many more there are."""
    more = [f"and {len(phrases) - MOST_NAMED} more"] if len(phrases) > MOST_NAMED else []
    return ", ".join([*phrases[:MOST_NAMED], *more])
