rule t1:
    """One raw T1: aligned, stripped, corrected, registered, segmented and measured."""
    input:
        mark=paths.RECORDS_MARK,
    output:
        record=paths.SCAN_T1,
        anatomy=paths.ANATOMY,
    log:
        "logs/t1/{modality}/{subject}.log",
    conda:
        "../../envs/imaging.yaml"
    threads: jobs.images.t1.threads
    resources:
        mem_mb=jobs.images.t1.mem_mb,
        runtime=jobs.images.t1.minutes,
    params:
        job=jobs.images.t1.job,
        fingerprint=jobs.images.t1.fingerprint,
    script:
        "../../scripts/t1.py"


rule pet:
    """One raw PET, registered to its subject's T1 and measured."""
    input:
        anatomy=jobs.images.pet.reads(paths.ANATOMY),
    output:
        paths.SCAN_PET,
    log:
        "logs/pet/{modality}/{subject}.log",
    conda:
        "../../envs/imaging.yaml"
    threads: jobs.images.pet.threads
    resources:
        mem_mb=jobs.images.pet.mem_mb,
        runtime=jobs.images.pet.minutes,
    params:
        job=jobs.images.pet.job,
        fingerprint=jobs.images.pet.fingerprint,
    script:
        "../../scripts/pet.py"


rule template_scans:
    """A batch of images that are already in the atlas's space."""
    input:
        mark=paths.RECORDS_MARK,
    output:
        paths.SCAN_BATCH,
    log:
        "logs/template_scans/{modality}/{batch}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.images.template_scans.threads
    resources:
        mem_mb=jobs.images.template_scans.mem_mb,
        runtime=jobs.images.template_scans.minutes,
    params:
        job=jobs.images.template_scans.job,
        fingerprint=jobs.images.template_scans.fingerprint,
    script:
        "../../scripts/template_scans.py"


rule qc:
    """Every scan's picture and quality figures, worst first."""
    input:
        t1=jobs.images.t1.outputs,
        pet=jobs.images.pet.outputs,
        batches=jobs.images.template_scans.outputs,
    output:
        page=paths.QC_PAGE,
        table=paths.QC_TABLE,
        counts=paths.SCAN_COUNTS,
    log:
        "logs/qc.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.images.qc.threads
    resources:
        mem_mb=jobs.images.qc.mem_mb,
        runtime=jobs.images.qc.minutes,
    params:
        job=jobs.images.qc.job,
        fingerprint=jobs.images.qc.fingerprint,
    script:
        "../../scripts/qc.py"
