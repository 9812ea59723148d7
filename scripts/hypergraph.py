from viewalign.core.features import Features
from viewalign.models.vahl.caching import HypergraphJob
from viewalign.orchestration.runtime import running

with running(snakemake, HypergraphJob) as job:
    hypergraph = job.run(Features.load_named(job.view, snakemake.input.features), snakemake.threads)
    hypergraph.save(snakemake.output[0], job.cohort.subjects)
