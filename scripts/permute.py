from viewalign.core.features import Features
from viewalign.core.records import save_record
from viewalign.evaluation.jobs import PermutationJob
from viewalign.models.vahl.hypergraph.incidence import Hypergraph
from viewalign.orchestration.runtime import running

with running(snakemake, PermutationJob) as job:
    features = Features.load_named(job.setup.modalities, snakemake.input.features)
    hypergraphs = [Hypergraph.load(path) for path in snakemake.input.hypergraphs]
    save_record(job.run(features, hypergraphs, snakemake.threads), snakemake.output[0])
