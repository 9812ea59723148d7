"""The tasks that ADNI's diagnoses allow."""

from typing import Any

import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.core.survival import status_at
from viewalign.core.target import TimeToEvent

ANY_MCI = ["pMCI", "sMCI", "MCI"]
TWO_CLASSES = {
    "AD_vs_NC": {"positive": ["AD"], "negative": ["NC"]},
    "pMCI_vs_NC": {"positive": ["pMCI"], "negative": ["NC"]},
    "MCI_vs_NC": {"positive": ANY_MCI, "negative": ["NC"]},
    "pMCI_vs_sMCI": {"positive": ["pMCI"], "negative": ["sMCI"]},
}
STAGES = {"NC": ["NC"], "MCI": ANY_MCI, "AD": ["AD"]}
FOLLOW_UP = ("months", "converted")
HORIZONS = (24, 36)  # months


def adni_tasks(subjects: pd.DataFrame) -> tuple[dict[str, Any], list[str]]:
    """The config's `tasks` for these `subjects`, and a line for each task that they cannot serve."""
    tasks: dict[str, Any] = {}
    labels, left_out = set(subjects.label), []
    for name, classes in (TWO_CLASSES | {"stage": STAGES}).items():
        present = {each: [label for label in wanted if label in labels] for each, wanted in classes.items()}
        if all(present.values()):
            tasks[name] = present if name in TWO_CLASSES else {"classes": present}
        else:
            left_out.append(f"The task {name} is left out: one of its classes is empty.")
    followed = subjects.dropna(subset="months")
    target = TimeToEvent(followed.months.to_numpy(float), event=(followed.converted == "yes").to_numpy())
    horizons = [each for each in HORIZONS if min(side.sum() for side in status_at(target, each)) >= FEWEST_SHOWN]
    if horizons:
        among = [label for label in ANY_MCI if label in labels]
        tasks["conversion"] = {"time": "months", "event": "converted", "horizons": horizons, "among": among}
    else:
        left_out.append("The task conversion is left out: too few subjects with MCI converted, or were followed.")
    return tasks, left_out
