# A real cohort; prepare.py gives its source. Run it with: make example-ad_csf
subjects: {table: data/subjects.csv}
modalities:
  panel: {table: data/panel.csv}
  core: {table: data/core.csv}
  demographics: {table: data/demographics.csv}
tasks:
  impaired_vs_control: {positive: [Impaired], negative: [Control]}
evaluation: {folds: 10, repeats: 1, inner_folds: 3}
