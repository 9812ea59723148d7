rule embed:
    """The embeddings of one rank of the secondary input. They use no labels."""
    input:
        features=jobs.embed.reads(paths.FEATURES),
    output:
        paths.EMBEDDINGS,
    log:
        "logs/embed/{rank}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.embed.threads
    resources:
        mem_mb=jobs.embed.mem_mb,
        runtime=jobs.embed.minutes,
    params:
        job=jobs.embed.job,
        fingerprint=jobs.embed.fingerprint,
    script:
        "../../scripts/embed.py"


rule readout:
    """A linear model on every embedding, for one repeat of a task or of the regression."""
    input:
        embeddings=jobs.embed.outputs,
    output:
        paths.READOUT,
    log:
        "logs/readout/{task}/{repeat}.log",
    group:
        "readouts"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.readout.threads
    resources:
        mem_mb=jobs.readout.mem_mb,
        runtime=jobs.readout.minutes,
    params:
        job=jobs.readout.job,
        fingerprint=jobs.readout.fingerprint,
    script:
        "../../scripts/readout.py"


rule spectral_summary:
    """The poster's tables, the headline figures and the feature sensitivities."""
    input:
        runs=jobs.readout.outputs,
        embeddings=jobs.embed.outputs,
        primary=jobs.spectral_summary.reads(paths.FEATURES),
    output:
        headline=paths.SPECTRAL_HEADLINE,
        summary=paths.SPECTRAL_SUMMARY,
    log:
        "logs/spectral_summary.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.spectral_summary.threads
    resources:
        mem_mb=jobs.spectral_summary.mem_mb,
        runtime=jobs.spectral_summary.minutes,
    params:
        job=jobs.spectral_summary.job,
        fingerprint=jobs.spectral_summary.fingerprint,
    script:
        "../../scripts/spectral_summary.py"
