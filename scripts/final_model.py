from viewalign.core.features import Features
from viewalign.core.records import save_record
from viewalign.orchestration.runtime import running
from viewalign.prediction.model_file import write_model
from viewalign.prediction.training import TrainingJob

with running(snakemake, TrainingJob) as job:
    frozen, weights = job.run(Features.load_named(job.description.inputs, snakemake.input.features))
    write_model(frozen, snakemake.output.model)
    save_record(weights, snakemake.output.weights)
