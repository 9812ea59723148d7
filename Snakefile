# viewalign: from a cohort's files to a report. Without --configfile, it runs the demo in config.yaml.

from viewalign.orchestration import paths
from viewalign.orchestration.startup import finished, open_study

jobs = open_study(workflow)


rule all:
    input:
        jobs.targets,


include: "workflow/rules/common.smk"
include: "workflow/rules/images.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/hypergraphs.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/spectral.smk"
include: "workflow/rules/report.smk"


onsuccess:
    finished()
