from viewalign.core.features import Features
from viewalign.core.files import write_tsv
from viewalign.core.records import save_record
from viewalign.orchestration.runtime import running
from viewalign.prediction.model_file import read_model
from viewalign.prediction.validation import ValidationJob

with running(snakemake, ValidationJob) as job:
    features = Features.load_named(job.modalities, snakemake.input.features)
    training_features = Features.load_named(job.modalities, snakemake.input.training_features)
    table, summary = job.run(read_model(snakemake.input.model), features, training_features)
    write_tsv(table, snakemake.output.table)
    save_record(summary, snakemake.output.summary)
