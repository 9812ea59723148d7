# Used by `viewalign submit`. Threads, memory and run time are on the rules.
executor: slurm
jobs: 200
cores: 8  # the most that one job, or one group of short jobs, asks for
latency-wait: 60
keep-going: true
slurm-init-seconds-before-status-checks: 5
group-components:
  tables: 20
  hypergraphs: 6
  readouts: 10
