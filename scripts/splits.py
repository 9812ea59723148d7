import pandas as pd

from viewalign.core.files import write_tsv
from viewalign.orchestration.runtime import running

with running(snakemake) as job:
    repeats = [
        pd.DataFrame({"subject_id": job.subjects, "repeat": repeat, "fold": folds})
        for repeat, folds in job.folds.items()
    ]
    write_tsv(pd.concat(repeats), snakemake.output[0])
