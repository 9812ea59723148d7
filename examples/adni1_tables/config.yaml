# A simulated cohort in the shape of ADNI-1, with every kind of task. Run it with: make example-adni1_tables
subjects: {table: data/subjects.csv}
modalities:
  MRI: {table: data/mri.csv}
  PET: {table: data/pet.csv}
  CSF: {table: data/csf.csv, columns: [ABETA, TAU, PTAU], ratios: [[TAU, ABETA], [PTAU, ABETA]]}
tasks:
  AD_vs_NC: {positive: [AD], negative: [NC]}
  pMCI_vs_NC: {positive: [pMCI], negative: [NC]}
  MCI_vs_NC: {positive: [pMCI, sMCI], negative: [NC]}
  pMCI_vs_sMCI: {positive: [pMCI], negative: [sMCI]}
  stage: {classes: {NC: [NC], MCI: [sMCI, pMCI], AD: [AD]}}
  memory: {target: MMSE}
  conversion: {time: months, event: converted, horizons: [12, 24]}
baseline: [age, sex, MRI]
evaluation: {folds: 5, repeats: 1, inner_folds: 3}
grids:
  vahl: {mu: [0.1, 10], lam: [1, 100, 10000]}
