from viewalign.core.records import save_record
from viewalign.orchestration.runtime import running
from viewalign.spectral.embeddings import Embeddings
from viewalign.spectral.readout import ReadoutJob

with running(snakemake, ReadoutJob) as job:
    save_record(job.run([Embeddings.load(path) for path in snakemake.input.embeddings]), snakemake.output[0])
