from pathlib import Path

from viewalign.evaluation.records import load_runs
from viewalign.report.page import write_report
from viewalign.runtime import running

with running(snakemake) as job:
    output = snakemake.output
    write_report(
        job.outline,
        load_runs(snakemake.input.runs),
        snakemake.input.scan_counts,
        Path(output.page),
        Path(output.figures),
        Path(output.settings),
    )
