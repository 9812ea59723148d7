from viewalign.core.features import Features
from viewalign.core.records import load_all, save_record
from viewalign.evaluation.results import StudySummary
from viewalign.orchestration.runtime import running
from viewalign.prediction.model_file import write_model
from viewalign.prediction.provenance import provenance_of
from viewalign.prediction.training import TrainingJob
from viewalign.report.cautions import cautions

with running(snakemake, TrainingJob) as job:
    summary = load_all(StudySummary, [snakemake.input.statistics])[0].of(job.description.task)
    features = Features.load_named(job.description.inputs, snakemake.input.features)
    frozen, weights = job.run(features, provenance_of(summary, cautions(summary, [])))
    write_model(frozen, snakemake.output.model)
    save_record(weights, snakemake.output.weights)
