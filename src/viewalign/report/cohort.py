"""Who was studied, who was left out, and how their scans fared."""

from collections.abc import Sequence

import pandas as pd

from viewalign.core.disclosure import FEWEST_SHOWN
from viewalign.evaluation.results import TaskSummary
from viewalign.report.exhibit import Exhibit, Section, exhibit_name
from viewalign.report.outline import Outline


def cohort_section(outline: Outline, tasks: Sequence[TaskSummary]) -> Section:
    """The flow of subjects, the modalities, and each task's description."""
    flow = pd.DataFrame({task.name: task.cohort.left_out for task in tasks}, columns=[task.name for task in tasks])
    flow = flow.fillna(0).rename(index="left out: {}".format)
    flow.loc["analysed"] = [task.cohort.people for task in tasks]
    if any(task.cohort.rows > task.cohort.people for task in tasks):
        flow.loc["their rows"] = [task.cohort.rows for task in tasks]
    caption = f"Of the {outline.n_subjects} people in the subjects table."
    exhibits = [
        Exhibit("subjects", "Subjects", caption, flow.astype(int).rename_axis("").reset_index()),
        Exhibit("modalities", "Modalities", "", outline.modalities),
    ]
    for task in tasks:
        name, cohort = task.name, task.cohort
        caption = f"Mean ± standard deviation, or count. No figure describes fewer than {FEWEST_SHOWN} people."
        exhibits += [
            Exhibit(exhibit_name("cohort", name), f"{name}: the subjects", caption, cohort.description),
            Exhibit(exhibit_name("patterns", name), f"{name}: who has what", "", cohort.patterns),
            Exhibit(exhibit_name("views", name), f"{name}: views", "", cohort.views, folded=True),
        ]
    return Section("Cohort", exhibits=exhibits)


def image_section(counts: pd.DataFrame) -> Section:
    """The scans' `counts` by diagnosis and status."""
    caption = "Excluded scans are in no result. Accepted ones failed a check, and the config keeps them."
    exhibit = Exhibit("scans", "Scans by diagnosis", caption, counts.drop(columns="failed"))
    return Section("Image checks", ["qc.html, which is not for sharing, shows each scan."], [exhibit])


def image_cautions(counts: pd.DataFrame) -> list[str]:
    """A warning for each modality whose `counts` show doubtful scans."""
    doubtful = counts.groupby("modality", sort=False)[["flagged", "accepted"]].sum().sum(axis=1)
    return [
        f"{name}: {count} scans in the analysis are flagged; see qc.html." for name, count in doubtful.items() if count
    ]
