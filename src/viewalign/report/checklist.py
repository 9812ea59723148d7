"""The TRIPOD+AI checklist (Collins et al. 2024): where the report answers each item, and what is left to the authors."""

from collections.abc import Collection

import pandas as pd

from viewalign.report.exhibit import Exhibit, Section

SITES = "sites"  # stands for the section on subgroups, if the study names its sites
# The item's number and topic, the sections that answer it, and what only the authors can add.
ITEMS = (
    ("1", "Title", (), "Name the population and outcome, and that a prediction model is developed."),
    ("2", "Abstract", ("Answer",), "Write it."),
    ("3a", "Clinical context", (), "Why the model is needed, and which models exist."),
    ("3b", "Intended use", (), "For whom, by whom, and at which point of care."),
    ("3c", "Health inequalities", (), "Any that are known for this outcome."),
    ("4", "Objectives", (), "State them."),
    ("5a", "Data sources", (), "Where the data are from, and whom they represent."),
    ("5b", "Dates", (), "Those of recruitment and of the end of follow-up."),
    ("6a", "Setting", ("Participants",), "The kind of care, and where the centres are."),
    ("6b", "Eligibility", ("Participants",), "The criteria that applied before the subjects table was made."),
    ("6c", "Treatments", (), "Any that subjects had, and how they were handled."),
    (
        "7",
        "Data preparation",
        ("Methods: Predictors", "Methods: Preprocessing", "Participants: Image checks"),
        "All that was done to the data beforehand.",
    ),
    ("8a", "Outcome", ("Methods: Outcomes",), "How and when it was assessed, and why it was chosen."),
    ("8b", "Outcome assessors", (), "Who they were, if judgement was involved."),
    ("8c", "Blinding of the outcome", (), "Whether assessors knew the predictors."),
    ("9a", "Choice of predictors", ("Methods: Predictors",), "Why these, and any selection beforehand."),
    ("9b", "Definition of predictors", ("Methods: Predictors",), "Assays, scanners, timing and blinding."),
    ("9c", "Predictor assessors", (), "Who they were, if judgement was involved."),
    ("10", "Sample size", ("Participants",), "How it came about, and why it is enough."),
    ("11", "Missing data", ("Methods: Missing data", "Participants"), "Why values are missing."),
    ("12a", "Use of the data", ("Methods: Validation",), ""),
    ("12b", "Handling of predictors", ("Methods: Preprocessing", "Methods: Models"), ""),
    (
        "12c",
        "Model and internal validation",
        ("Methods: Models", "Methods: Validation"),
        "Why this primary method, and whether it was chosen in advance.",
    ),
    ("12d", "Methods for clusters", (SITES,), "Any clusters that the config does not name."),
    ("12e", "Performance measures", ("Methods: Statistics",), ""),
    ("12f", "Methods of updating", (), "viewalign updates no model. Describe any updating of your own."),
    ("12g", "How predictions were made", ("Methods: Validation", "Methods: Software"), ""),
    ("13", "Class imbalance", ("Methods: Calibration and thresholds",), ""),
    ("14", "Fairness", ("Subgroups and sites",), "Your approach. List sex, age and ethnicity under `subgroups`."),
    (
        "15",
        "Output and thresholds",
        ("Methods: Calibration and thresholds", "Clinical decisions"),
        "Why these thresholds suit the intended use.",
    ),
    ("16", "Training against evaluation data", (), "With an external cohort, how its setting and measurements differ."),
    ("17", "Ethics", (), "Approval and consent."),
    ("18a", "Funding", (), "Its source, and the funder's role."),
    ("18b", "Conflicts of interest", (), "Declare any."),
    ("18c", "Protocol", (), "Where it is, or that there is none."),
    ("18d", "Registration", (), "The register and number, or that there is none."),
    ("18e", "Data sharing", (), "Whether and where the data can be had."),
    ("18f", "Code sharing", ("Methods: Software",), "Where your config and any code of your own can be had."),
    ("19", "Patient and public involvement", (), "Describe any, or say that there was none."),
    ("20a", "Participant flow", ("Participants",), "The flow before the subjects table."),
    ("20b", "Characteristics", ("Participants",), "Dates and treatments. Add variables with `report.describe`."),
    ("20c", "Comparison of the cohorts", (), "With an external cohort, its characteristics beside Table 1."),
    ("21", "Numbers in each analysis", ("Participants", "Added value", "External validation"), ""),
    ("22", "The full model", ("What the model uses",), "Where the model file can be had, and on which terms."),
    ("23a", "Performance", ("Discrimination", "Calibration", "Subgroups and sites", "External validation"), ""),
    ("23b", "Performance by cluster", (SITES,), "Any clusters that the config does not name."),
    ("24", "Results of updating", (), "Only if you updated the model."),
    ("25", "Interpretation", ("Answer",), "What the results mean, also for fairness, beside earlier studies."),
    ("26", "Limitations", ("Limits",), "Those of the design and the data collection."),
    (
        "27a",
        "Poor or missing input in use",
        ("Methods: Missing data",),
        "What users should do when `predict` reports a problem.",
    ),
    ("27b", "Users", (), "What they must do and know."),
    ("27c", "Next steps", (), "State them."),
)
CAPTION = (
    "The topics are abbreviated: submit the statement's own checklist, with your manuscript's page numbers. "
    "The report is not the manuscript, and knows nothing of how the data were collected."
)


def checklist(present: Collection[str], has_sites: bool) -> Section:
    """`present` has the titles of the report's sections, and "Section: Part" for their parts."""
    rows = []
    for number, topic, places, task in ITEMS:
        found = [place for place in places if place in present]
        if SITES in places and has_sites:
            found = ["Subgroups and sites"]
        rows.append((number, topic, "; ".join(found) or "not covered", task or ("nothing" if found else "All of it.")))
    table = pd.DataFrame(rows, columns=["item", "topic", "where in this report", "for the authors to add"])
    return Section(
        "TRIPOD+AI checklist",
        exhibits=[Exhibit("tripod_ai", "Where each item is answered", CAPTION, table, text_columns=4)],
    )
