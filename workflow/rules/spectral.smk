rule embed:
    """The embeddings of one rank of the secondary view. They use no labels."""
    input:
        unpack(jobs.spectral.embed.inputs),
    output:
        paths.EMBEDDINGS,
    log:
        "logs/embed/{rank}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.spectral.embed.threads
    resources:
        mem_mb=jobs.spectral.embed.mem_mb,
        runtime=jobs.spectral.embed.minutes,
    params:
        settings=jobs.spectral.embed.settings,
        fingerprint=jobs.spectral.embed.fingerprint,
    script:
        "../../scripts/embed.py"


rule readout:
    """A linear model on every embedding, for one repeat of a task or of the regression."""
    input:
        unpack(jobs.spectral.readout.inputs),
    output:
        paths.READOUT,
    log:
        "logs/readout/{task}/{repeat}.log",
    group:
        "readouts"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.spectral.readout.threads
    resources:
        mem_mb=jobs.spectral.readout.mem_mb,
        runtime=jobs.spectral.readout.minutes,
    params:
        settings=jobs.spectral.readout.settings,
        fingerprint=jobs.spectral.readout.fingerprint,
    script:
        "../../scripts/readout.py"


rule spectral_summary:
    """The poster's tables, the headline figures and the feature sensitivities."""
    input:
        unpack(jobs.spectral.spectral_summary.inputs),
    output:
        headline=paths.SPECTRAL_HEADLINE,
        digest=paths.SPECTRAL_DIGEST,
    log:
        "logs/spectral_summary.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.spectral.spectral_summary.threads
    resources:
        mem_mb=jobs.spectral.spectral_summary.mem_mb,
        runtime=jobs.spectral.spectral_summary.minutes,
    params:
        settings=jobs.spectral.spectral_summary.settings,
        fingerprint=jobs.spectral.spectral_summary.fingerprint,
    script:
        "../../scripts/spectral_summary.py"
