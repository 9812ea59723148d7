from viewalign.adjustment import adjusted
from viewalign.cohort.features import Features, design_matrix
from viewalign.runtime import running

with running(snakemake) as job:
    features = dict(zip(job.modalities, map(Features.load, snakemake.input.features), strict=True))
    X, _ = design_matrix(features, job.subjects)
    job.worker.build(adjusted(X, job.nuisance), snakemake.threads).save(snakemake.output[0], job.subjects)
