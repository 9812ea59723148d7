# The raw route on twelve simulated heads. Run it with: make example-raw_images
# So few subjects show the route, and nothing about any method.
subjects: {table: data/subjects.csv}
modalities:
  MRI: {bids: data, kind: t1}
  PET: {bids: data, kind: pet, tracer: FDG}
registration: {resolution: 2}    # these scans are coarse; leave the default for real ones
tasks:
  AD_vs_NC: {positive: [AD], negative: [NC]}
min_view_size: 6
evaluation: {folds: 3, repeats: 1, inner_folds: 2}
