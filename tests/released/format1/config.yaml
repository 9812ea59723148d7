subjects:
  table: subjects.csv
modalities:
  MRI:
    table: mri.csv
    where:
      visit: bl
    categorical: gene
    ratios:
    - - x0
      - x1
  PET:
    images: pet/{subject}.nii.gz
    kind: pet
    space: template
    reference: Back
tasks:
  AD_vs_NC:
    positive:
    - AD
    negative:
    - NC
methods:
- vahl_plus
evaluation:
  folds: 3
  repeats: 1
  inner_folds: 2
grids:
  vahl:
    mu:
    - 0.1
    - 10
    lam:
    - 100
  logistic:
    C:
    - 0.1
    - 1
    l1_ratio:
    - 0
atlas:
  image: atlas.nii
  labels: atlas.tsv
controls: false
regress_out:
- age
- sex
external:
  subjects:
    table: new_subjects.csv
  modalities:
    MRI:
      table: new_mri.csv
      exclude: visit
    PET:
      images: new/{subject}.nii.gz
