from pathlib import Path

from viewalign.evaluation.records import load_runs
from viewalign.files import rewriting
from viewalign.report.page import write_report
from viewalign.runtime import running

with running(snakemake) as job:
    found, output = {stage: load_runs(paths) for stage, paths in snakemake.input.items()}, snakemake.output
    with rewriting(figures := Path(output.answer).parent):
        write_report(job.outline, found, Path(output.page), figures, Path(output.settings))
