from viewalign.core.features import Features, design_matrix
from viewalign.orchestration.runtime import running
from viewalign.preprocessing.adjustment import adjusted

with running(snakemake) as job:
    features = dict(zip(job.modalities, map(Features.load, snakemake.input.features), strict=True))
    X, _ = design_matrix(features, job.subjects)
    job.worker.build(adjusted(X, job.nuisance), snakemake.threads).save(snakemake.output[0], job.subjects)
