# Snakemake reads this for every run. Resources belong on the rules: any set here would replace a site profile's.
# Each job's fingerprint covers its code. Snakemake's own check goes by dates, and would redo all after a reinstall.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
max-checksum-file-size: 10000000000
