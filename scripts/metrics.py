from viewalign.core.files import write_tsv
from viewalign.evaluation.metrics import fold_metrics, summarise
from viewalign.evaluation.records import chosen_settings, load_runs, predictions
from viewalign.orchestration.runtime import running

with running(snakemake):
    runs = load_runs(snakemake.input.runs)
    scored = predictions(runs)
    by_fold = fold_metrics(scored)
    write_tsv(scored, snakemake.output.predictions)
    write_tsv(by_fold, snakemake.output.by_fold)
    write_tsv(summarise(by_fold), snakemake.output.metrics)
    write_tsv(chosen_settings(runs), snakemake.output.chosen)
