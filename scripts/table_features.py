from viewalign.orchestration.runtime import running
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import read_modality

with running(snakemake) as job:
    features, *_ = read_modality(job.name, job.source, Subjects.read(job.subjects))
    features.save(snakemake.output.arrays)
    features.write_table(snakemake.output.table)
