# R-GEP on a simulated cohort in the shape of its poster's. Run it with: make example-rgep
subjects: {table: data/subjects.csv}
modalities:
  FA: {table: data/fa.csv}
  CSF: {table: data/csf.csv}
tasks:
  diseased_vs_healthy: {positive: [diseased], negative: [healthy]}
evaluation: {folds: 10, repeats: 1, inner_folds: 5}
spectral: {primary: FA, secondary: {matrices: data/connectivity.npz}, supplementary: CSF, target: memory}
