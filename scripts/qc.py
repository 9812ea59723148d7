from viewalign.core.files import write_text, write_tsv
from viewalign.imaging.checks import check_table, counts_by_diagnosis
from viewalign.imaging.record import load_records
from viewalign.orchestration.runtime import running
from viewalign.report.qc import write_qc_page

with running(snakemake) as job:
    records = {name: load_records(paths) for name, paths in job.records.items()}
    table = check_table(records, job.excluded, job.accepted, job.icv)
    write_tsv(table, snakemake.output.table)
    write_text(counts_by_diagnosis(table, job.labels).to_json(orient="records"), snakemake.output.counts)
    write_qc_page(table, records, job.simulated, snakemake.output.page)
