from pathlib import Path

from viewalign.core.files import rewriting, write_text
from viewalign.core.records import load_all, load_one, save_record
from viewalign.evaluation.results import ExternalSummary, StudySummary
from viewalign.imaging.checks.table import ScanCounts
from viewalign.orchestration.runtime import running
from viewalign.prediction.results import FeatureWeights
from viewalign.report.findings import Findings
from viewalign.report.outline import Outline
from viewalign.report.page import write_report
from viewalign.spectral.results import SpectralSummary

with running(snakemake, Outline) as outline:
    given = snakemake.input
    findings = Findings(
        outline=outline,
        tasks=load_all(StudySummary, [given.statistics])[0].tasks,
        weights=load_all(FeatureWeights, given.weights),
        external=load_all(ExternalSummary, given.external),
        scans=load_one(ScanCounts, given.scan_counts),
        spectral=load_one(SpectralSummary, given.spectral),
    )
    figures = Path(snakemake.output.answer).parent
    with rewriting(figures):
        write_report(findings, Path(snakemake.output.page), figures)
    write_text(outline.as_json(), snakemake.output.settings)
    save_record(findings.conclusion, snakemake.output.conclusion)
