from viewalign.cohort.features import Features, design_matrix
from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.records import save_run
from viewalign.hypergraph.incidence import Hypergraph
from viewalign.runtime import running

with running(snakemake) as job:
    features = dict(zip(job.modalities, map(Features.load, snakemake.input.features), strict=True))
    X, modalities = design_matrix(features, job.subjects)
    cached = dict(zip(job.views, map(Hypergraph.load, snakemake.input.hypergraphs), strict=True))
    method = job.worker.configured(modalities=modalities, n_jobs=snakemake.threads)
    results = cross_validate(method, X, job.y, job.folds, job.grid, job.inner_folds, job.seed, cached)
    save_run(snakemake.output[0], job.run, results, job.subjects, job.y)
