from pathlib import Path

from viewalign.core.features import Features
from viewalign.core.files import rewriting
from viewalign.evaluation.records import load_runs
from viewalign.orchestration.runtime import running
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
