import json

from viewalign.core.files import write_text
from viewalign.orchestration.runtime import running
from viewalign.spectral.embeddings import load_embeddings
from viewalign.spectral.readout import cross_validate_readout

with running(snakemake) as job:
    embeddings = load_embeddings(snakemake.input.embeddings, job.subjects)
    records = cross_validate_readout(embeddings, job.y, job.run["classify"], job.split)
    for record in records:
        rows = record.pop("rows")
        record |= job.run | {"subject_id": job.subjects[rows].tolist(), "y_true": job.y[rows].tolist()}
    write_text(json.dumps(records), snakemake.output[0])
