# The VAHL paper's whole study: every method on its four tasks, with 10 x 10 folds, 10 inner folds and
# the default grids. Here it runs on simulated tables: make example-paper_protocol
# It is work for a cluster, or many hours on a laptop. For ADNI, point it at your own tables.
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
methods: all
covariates: [age, sex, MMSE]
subgroups: [sex, site]
evaluation: {folds: 10, repeats: 10, inner_folds: 10}
