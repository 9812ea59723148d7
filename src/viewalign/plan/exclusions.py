"""Who is left out of a task, and why."""

import numpy as np
import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.evaluation.results import Exclusion


def exclusions(reason: np.ndarray, who: np.ndarray, labels: np.ndarray, sites: pd.Series | None) -> list[Exclusion]:
    """Those who have no row in the task, each by their first row's `reason`. That is "" for a row that is in it."""
    rows = pd.DataFrame({"reason": reason, "person": who, "label": labels})
    rows["site"] = None if sites is None else sites.to_numpy()
    analysed = rows[rows.reason == ""]
    gone = rows[~rows.person.isin(analysed.person)].drop_duplicates("person")
    return [
        Exclusion(
            reason=text,
            people=len(part),
            labels=_counts(part.label[part.label != ""]),
            whole_sites=_counts(part.site[~part.site.isin(analysed.site)]),
        )
        for text, part in gone.groupby("reason", sort=False)
    ]


def _counts(names: pd.Series) -> dict[str, int]:
    """The commonest first, and none that is a few people's."""
    return {str(name): int(count) for name, count in names.value_counts().items() if count >= FEWEST_SHOWN}
