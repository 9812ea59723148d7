from viewalign.imaging.gather import gather_features
from viewalign.imaging.jobs import GatherJob
from viewalign.imaging.record import load_records
from viewalign.orchestration.runtime import running

with running(snakemake, GatherJob) as job:
    records = load_records([*snakemake.input.t1, *snakemake.input.pet, *snakemake.input.batches])
    features = gather_features(job.name, records, job.atlas.features().names, job.accepted, job.icv)
    features.save(snakemake.output.arrays)
    features.write_table(snakemake.output.table)
