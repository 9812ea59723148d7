# A viewalign study. It runs as it is, on the simulated tables beside it:
#     viewalign check config.yaml
#     viewalign run config.yaml
# Relative paths start from this file's folder. Only subjects, modalities and tasks are required.

results: results
seed: 0

# One row a subject. `id` and `label` name the columns of IDs and diagnoses.
# If people have several rows, add `person:` with the column that says who each row is.
subjects: {table: simulated/subjects.csv, id: subject_id, label: label}

# Any number of modalities, under any names. A subject with no row in a table lacks that modality.
modalities:
  MRI: {table: simulated/mri.csv}
  PET: {table: simulated/pet.csv}
  CSF:
    table: simulated/csf.csv
    columns: [ABETA, TAU, PTAU]             # by default, every column
    ratios: [[TAU, ABETA], [PTAU, ABETA]]
    # where: {VISCODE: bl}                  # for a table with several visits
    # missing: [-4]                         # codes that mean "not measured"

tasks:
  AD_vs_NC: {positive: [AD], negative: [NC]}
  # MCI_vs_NC: {positive: [pMCI, sMCI], negative: [NC]}
  # stage: {classes: {NC: [NC], MCI: [sMCI, pMCI], AD: [AD]}}
  # memory: {target: MMSE}
  # conversion: {time: months, event: converted, horizons: [12, 24]}

# The first is the primary method, which the report leads with. Or: all
# methods: [vahl_plus, vahl, logistic, ridge, cox]

# Columns of the subjects table.
covariates: [age, sex]      # for a control that sees nothing else, and for added values
# baseline: [age, sex, MRI]   # what the clinic has; the other modalities' added values are over this
subgroups: [sex, site]      # the report breaks the results down by these
# regress_out: [age]        # removed from the features and from the result
# harmonize: {site: site, keep: [age, sex]}   # ComBat, within the training folds

# What the two thresholds of a task of two classes aim at.
# thresholds: {sensitivity: 0.9, specificity: 0.9}

# A quick look. Delete these two settings for the full protocol: 5 x 10 folds, 5 inner folds, whole grids.
evaluation: {folds: 5, repeats: 1, inner_folds: 3}
grids:
  vahl: {mu: [0.1, 10], lam: [1, 100, 10000]}
