rule report:
    """The report, with each figure and its numbers as files."""
    input:
        unpack(jobs.report.inputs),
    output:
        page=paths.REPORT,
        answer=paths.ANSWER,
        settings=paths.SETTINGS,
    log:
        "logs/report.log",
    group:
        "summaries"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.report.threads
    resources:
        mem_mb=jobs.report.mem_mb,
        runtime=jobs.report.minutes,
    params:
        settings=jobs.report.settings,
        fingerprint=jobs.report.fingerprint,
    script:
        "../../scripts/report.py"
