"""Who was studied, who was left out, and how their scans fared."""

import pandas as pd

from viewalign.core.files import file_name
from viewalign.report.exhibit import Exhibit, Section
from viewalign.report.outline import Outline


def cohort_section(outline: Outline) -> Section:
    flow = pd.DataFrame({name: task.left_out for name, task in outline.tasks.items()}, columns=list(outline.tasks))
    flow = flow.fillna(0).rename(index="left out: {}".format)
    flow.loc["analysed"] = [len(task.subjects) for task in outline.tasks.values()]
    exhibits = [
        Exhibit(
            "subjects",
            "Subjects",
            f"Of the {outline.n_subjects} in the subjects table.",
            flow.astype(int).rename_axis("").reset_index(),
        ),
        Exhibit("modalities", "Modalities", "", pd.DataFrame(outline.modalities)),
    ]
    for name, task in outline.tasks.items():
        exhibits += [
            Exhibit(
                f"cohort.{file_name(name)}",
                f"{name}: the two classes",
                "Mean ± standard deviation, or count.",
                pd.DataFrame(task.description),
            ),
            Exhibit(f"patterns.{file_name(name)}", f"{name}: who has what", "", pd.DataFrame(task.patterns)),
            Exhibit(f"views.{file_name(name)}", f"{name}: views", "", pd.DataFrame(task.views), folded=True),
        ]
    return Section("Cohort", exhibits=exhibits)


def image_section(counts: pd.DataFrame) -> Section:
    caption = "Excluded scans are in no result. Accepted ones failed a check, and the config keeps them."
    exhibit = Exhibit("scans", "Scans by diagnosis", caption, counts.drop(columns="failed"))
    return Section("Image checks", ["qc.html, which is not for sharing, shows each scan."], [exhibit])


def image_cautions(counts: pd.DataFrame) -> list[str]:
    doubtful = counts.groupby("modality", sort=False)[["flagged", "accepted"]].sum().sum(axis=1)
    return [
        f"{name}: {count} scans in the analysis are flagged; see qc.html." for name, count in doubtful.items() if count
    ]
