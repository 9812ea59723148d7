from viewalign.core.features import Features
from viewalign.orchestration.runtime import running
from viewalign.spectral.embedding_job import EmbeddingJob

with running(snakemake, EmbeddingJob) as job:
    job.run(Features.load_named(job.modalities, snakemake.input.features)).save(snakemake.output[0])
