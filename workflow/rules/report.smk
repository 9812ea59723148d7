rule report:
    """The report, with each figure and its numbers as files."""
    input:
        unpack(jobs.report.inputs),
    output:
        page=paths.REPORT,
        figures=directory(paths.FIGURES),
        settings=paths.SETTINGS,
    log:
        "logs/report.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.report.settings,
        fingerprint=jobs.report.fingerprint,
    script:
        "../../scripts/report.py"
