from pathlib import Path

from viewalign.core.files import rewriting
from viewalign.evaluation.records import load_runs
from viewalign.orchestration.runtime import running
from viewalign.report.page import write_report

with running(snakemake) as job:
    found, output = {stage: load_runs(paths) for stage, paths in snakemake.input.items()}, snakemake.output
    with rewriting(figures := Path(output.answer).parent):
        write_report(job.outline, found, Path(output.page), figures, Path(output.settings))
