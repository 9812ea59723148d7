from pathlib import Path

from viewalign.cohort.features import Features
from viewalign.evaluation.records import load_runs
from viewalign.files import rewriting
from viewalign.runtime import running
from viewalign.spectral.summary import write_summary

with running(snakemake) as job:
    given, output = snakemake.input, snakemake.output
    with rewriting(tables := Path(output.headline).parent):
        write_summary(
            load_runs(given.runs),
            given.embeddings,
            Features.load(given.primary),
            job.atlas,
            tables,
            Path(output.digest),
        )
