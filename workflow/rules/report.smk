rule report:
    """The report, with each figure and its numbers as files."""
    input:
        statistics=paths.STATISTICS,
        weights=jobs.final_model.outputs,
        external=jobs.external.outputs,
        scan_counts=jobs.images.qc.outputs,
        spectral=jobs.spectral_summary.outputs,
    output:
        page=paths.REPORT,
        answer=paths.ANSWER,
        settings=paths.SETTINGS,
        conclusion=paths.CONCLUSION,
    log:
        "logs/report.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.report.threads
    resources:
        mem_mb=jobs.report.mem_mb,
        runtime=jobs.report.minutes,
    params:
        job=jobs.report.job,
        fingerprint=jobs.report.fingerprint,
    script:
        "../../scripts/report.py"
