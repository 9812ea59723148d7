from pathlib import Path

from viewalign.core.features import Features
from viewalign.core.files import rewriting
from viewalign.core.records import load_all, save_record
from viewalign.orchestration.runtime import running
from viewalign.spectral.embeddings import Embeddings
from viewalign.spectral.results import ReadoutRun
from viewalign.spectral.summary import SpectralSummaryJob

with running(snakemake, SpectralSummaryJob) as job:
    runs = load_all(ReadoutRun, snakemake.input.runs)
    batches = [Embeddings.load(path) for path in snakemake.input.embeddings]
    summary, predictions = job.run(runs, batches, Features.load(snakemake.input.primary[0]))
    tables = Path(snakemake.output.headline).parent
    with rewriting(tables):
        job.write(summary, predictions, tables)
    save_record(summary, snakemake.output.summary)
