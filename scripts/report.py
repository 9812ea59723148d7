import json
from pathlib import Path

from viewalign.evaluation.records import load_runs
from viewalign.report.page import write_report
from viewalign.runtime import running

with running(snakemake) as job:
    given, output = snakemake.input, snakemake.output
    extras = {name: json.loads(Path(path).read_bytes()) for name in ("scan_counts", "spectral") for path in given[name]}
    write_report(
        job.outline, load_runs(given.runs), extras, Path(output.page), Path(output.figures), Path(output.settings)
    )
