from viewalign.core.features import Features
from viewalign.orchestration.runtime import running
from viewalign.readers.connectomes import read_connectomes
from viewalign.readers.subjects import Subjects
from viewalign.spectral.embeddings import save_embeddings
from viewalign.spectral.views import SpectralViews

with running(snakemake) as job:
    given = {role: Features.load(path) for role, path in snakemake.input.items()}
    secondary = given.get("secondary") or read_connectomes(job.secondary.matrices, Subjects.read(job.subjects))[0]
    views = SpectralViews(given["primary"], secondary, given.get("supplementary"), job.nuisance)
    embeddings = views.fused(job.r, job.ps, job.ridges, job.lams, job.seed) if job.r else views.unfused(job.ps)
    save_embeddings(list(embeddings), views.primary.subjects, snakemake.output[0])
