from viewalign.core.features import Features
from viewalign.core.files import write_tsv
from viewalign.core.records import load_all, save_record
from viewalign.evaluation.results import Refits, Run, Shuffles
from viewalign.evaluation.summary import StatisticsJob
from viewalign.orchestration.runtime import running

with running(snakemake, StatisticsJob) as job:
    runs, shuffles = load_all(Run, snakemake.input.runs), load_all(Shuffles, snakemake.input.permutations)
    refits = load_all(Refits, snakemake.input.refits)
    tables, summary = job.run(runs, shuffles, refits, Features.load_named(job.modalities, snakemake.input.features))
    write_tsv(tables.predictions, snakemake.output.predictions)
    write_tsv(tables.metrics, snakemake.output.metrics)
    write_tsv(tables.fold_metrics, snakemake.output.by_fold)
    write_tsv(tables.chosen_settings, snakemake.output.chosen)
    save_record(summary, snakemake.output.statistics)
