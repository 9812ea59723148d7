# The demo that `make run` runs. Its data is simulated, and is written to demo/ on the first run.
# For a study of your own, start from `viewalign init DIR`.
subjects: {table: demo/subjects.csv}
modalities:
  MRI: {table: demo/mri.csv}
  PET: {table: demo/pet.csv}
  CSF: {table: demo/csf.csv, columns: [ABETA, TAU, PTAU], ratios: [[TAU, ABETA], [PTAU, ABETA]]}
tasks:
  AD_vs_NC: {positive: [AD], negative: [NC]}
  pMCI_vs_NC: {positive: [pMCI], negative: [NC]}
  MCI_vs_NC: {positive: [pMCI, sMCI], negative: [NC]}
  pMCI_vs_sMCI: {positive: [pMCI], negative: [sMCI]}
methods: [vahl, zero, logistic]
evaluation: {folds: 5, repeats: 1, inner_folds: 3}
grids:
  vahl: {mu: [0.1, 10], lam: [1, 100, 10000]}
