"""Where the workflow's own files are, and where its results go within the results folder."""

from collections.abc import Iterable
from pathlib import Path

from viewalign.core.files import file_name

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]

FILE_DIGESTS = "work/file_digests.json"
SCAN_T1 = "work/t1/{modality}/{subject}.json"
ANATOMY = "work/t1/{modality}/{subject}.npz"
SCAN_PET = "work/pet/{modality}/{subject}.json"
SCAN_BATCH = "work/scan_batch/{modality}/{batch}.json"
SCAN_COUNTS = "work/scan_counts.json"
SCAN_FAILURES = "work/scan_failures.json"
REGIONS = "segmentations/{modality}/{subject}.nii.gz"
LABEL_NAMES = "segmentations/{modality}/labels.tsv"
QC_PAGE = "qc.html"
QC_TABLE = "qc.tsv"
FEATURE_TABLE = "features/{modality}.tsv"
FEATURES = "work/features/{modality}.npz"
EXTERNAL_FEATURES = "work/features/{modality}+external.npz"
HYPERGRAPH = "hypergraphs/{task}/{view}.npz"
SPLITS = "splits/{task}.tsv"
RUN = "work/runs/{task}/{method}/{repeat}.json"
PERMUTATIONS = "work/permutations/{task}/{batch}.json"
REFITS = "work/refits/{task}/{repeat}.json"
MODEL = "models/{task}.npz"
MODEL_WEIGHTS = "work/weights/{task}.json"
EXTERNAL_TABLE = "external/{task}.tsv"
EXTERNAL_SUMMARY = "work/external/{task}.json"
EMBEDDINGS = "spectral/embeddings/{rank}.npz"
READOUT = "work/readout/{task}/{repeat}.json"
SPECTRAL_HEADLINE = "spectral/tables/headline.tsv"
SPECTRAL_SUMMARY = "work/spectral.json"
STATISTICS = "work/statistics.json"
PREDICTIONS = "predictions.tsv"
METRICS = "metrics.tsv"
FOLD_METRICS = "fold_metrics.tsv"
CHOSEN = "chosen_settings.tsv"
REPORT = "report.html"
ANSWER = "figures/answer.tsv"
SETTINGS = "settings.json"
CONCLUSION = "work/conclusion.json"
LAST_RUN = ".snakemake/last-run.json"
RUN_LOG = "logs/snakemake.log"
OUTDATED_NOTE = "outdated/WHY_OUTDATED.txt"
UNFINISHED = "OUT_OF_DATE.txt"

STAND_FOR_FOLDERS = (ANSWER, SPECTRAL_HEADLINE)  # Snakemake would empty a folder that was an output

TOP_LEVEL = {
    pattern.split("/")[0]
    for pattern in (
        REGIONS,
        QC_PAGE,
        QC_TABLE,
        FEATURE_TABLE,
        HYPERGRAPH,
        SPLITS,
        MODEL,
        EXTERNAL_TABLE,
        EMBEDDINGS,
        PREDICTIONS,
        METRICS,
        FOLD_METRICS,
        CHOSEN,
        REPORT,
        ANSWER,
        SETTINGS,
    )
}

# Snakemake trusts any output of which it has no record. Every first job takes this file as an input,
# so if those records are lost, it is lost with them, comes back newer, and everything is redone.
RECORDS_MARK = ".snakemake/records-begin"


def features_of(modalities: Iterable[str]) -> list[str]:
    """Where these modalities' features are."""
    return [FEATURES.format(modality=file_name(modality)) for modality in modalities]
