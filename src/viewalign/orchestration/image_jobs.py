"""The jobs that take images to features."""

from collections import defaultdict
from pathlib import Path
from zlib import crc32

import numpy as np

from viewalign.core.digests import digest
from viewalign.core.disclosure import pooled
from viewalign.core.files import file_name
from viewalign.imaging.jobs import BatchJob, ChecksJob, GatherJob, PetJob, Scan, T1Job
from viewalign.orchestration import costs, paths
from viewalign.orchestration.file_digests import FileDigests
from viewalign.orchestration.fingerprint import code_of
from viewalign.orchestration.stage import Stage
from viewalign.plan.images import ImagePlan
from viewalign.plan.study import Plan

BATCHES = 4  # fixed, so that a new subject moves nobody to another batch


class ImageJobs:
    """One stage for each rule about images, filled from the `plan`. `base` is what any job of this study costs."""

    def __init__(self, plan: Plan, base: costs.Cost) -> None:
        self.t1 = Stage[T1Job]("t1", paths.SCAN_T1, paths.ANATOMY)
        self.pet = Stage[PetJob]("pet", paths.SCAN_PET)
        self.template_scans = Stage[BatchJob]("template_scans", paths.SCAN_BATCH)
        self.qc = Stage[ChecksJob]("qc", paths.SCAN_COUNTS, paths.QC_PAGE, paths.QC_TABLE)
        self.image_features = Stage[GatherJob]("image_features", paths.FEATURES, paths.FEATURE_TABLE)

        self._base = base
        self._registration = plan.config.registration
        self._digests = FileDigests(plan.config.results / paths.FILE_DIGESTS)
        modalities, records = {}, {}
        for suffix, cohort in plan.cohorts.items():
            for name, images in cohort.images.items():
                modalities[name + suffix] = images
                records[name + suffix] = self._add_modality(name, suffix, images)
        if modalities:
            self._add_checks(plan, modalities, records)
        self._digests.save()

    @property
    def stages(self) -> list[Stage]:
        """Each comes after those whose results it reads."""
        return [self.t1, self.pet, self.template_scans, self.qc, self.image_features]

    def _add_modality(self, name: str, suffix: str, images: ImagePlan) -> list[str]:
        """Returns the files of its scans' records."""
        modality = file_name(name + suffix)
        records: dict[str, list[str]] = {paths.SCAN_T1: [], paths.SCAN_PET: [], paths.SCAN_BATCH: []}
        if images.source.space == "template":
            records[paths.SCAN_BATCH] = self._add_batches(modality, images)
        elif images.anatomy:
            records[paths.SCAN_PET] = self._add_pets(modality, file_name(images.anatomy + suffix), images)
        else:
            records[paths.SCAN_T1] = self._add_t1s(modality, images)
        job = GatherJob(name + suffix, images.recipe.atlas, images.accepted, images.icv)
        self.image_features.add(job, costs.gathered_scans(self._base, len(images.scans)), records, modality=modality)
        return [file for files in records.values() for file in files]

    def _add_t1s(self, modality: str, images: ImagePlan) -> list[str]:
        template, resolution = self._registration.template, self._registration.resolution
        cost, outputs = costs.raw_t1(self._base, resolution), []
        for subject, path in images.scans.items():
            mask = images.masks.get(subject)
            contents = self._contents(images, path, mask, template)
            job = T1Job(subject, path, images.recipe, mask, template, resolution, contents)
            outputs.append(self.t1.add(job, cost, {}, modality=modality, subject=file_name(subject)))
        return outputs

    def _add_pets(self, modality: str, anatomy: str, images: ImagePlan) -> list[str]:
        cost, outputs = costs.raw_pet(self._base, self._registration.resolution), []
        for subject, path in images.scans.items():
            job = PetJob(subject, path, images.recipe, self._contents(images, path))
            reads = {paths.ANATOMY: [paths.ANATOMY.format(modality=anatomy, subject=file_name(subject))]}
            outputs.append(self.pet.add(job, cost, reads, modality=modality, subject=file_name(subject)))
        return outputs

    def _add_batches(self, modality: str, images: ImagePlan) -> list[str]:
        method = digest(images.recipe, code_of(self.template_scans.script).digest)
        batches: dict[int, dict[str, Scan]] = defaultdict(dict)
        for subject, path in images.scans.items():
            contents = self._contents(images, path)
            batches[crc32(subject.encode()) % BATCHES][subject] = Scan(
                path, digest(method, subject, contents), contents
            )
        return [
            self.template_scans.add(
                BatchJob(scans, images.recipe), costs.scans(self._base, len(scans)), {}, modality=modality, batch=batch
            )
            for batch, scans in sorted(batches.items())
        ]

    def _add_checks(self, plan: Plan, modalities: dict[str, ImagePlan], records: dict[str, list[str]]) -> None:
        labels: dict[str, str] = {}
        for cohort in plan.cohorts.values():
            scanned = np.isin(
                cohort.subjects.ids,
                [subject for each in cohort.images.values() for subject in (*each.scans, *each.excluded)],
            )
            ids, names = cohort.subjects.ids[scanned], cohort.subjects.labels[scanned]
            shown = pooled(np.where(names == "", "(unknown)", names), cohort.people.of(ids))
            labels.update(zip(ids.tolist(), shown.tolist(), strict=True))
        job = ChecksJob(
            records=records,
            excluded={name: images.excluded for name, images in modalities.items()},
            accepted={name: images.accepted for name, images in modalities.items()},
            icv={name: images.icv for name, images in modalities.items()},
            labels=labels,
            simulated=plan.cohort.subjects.simulated,
        )
        everyone = sum(len(images.scans) for images in modalities.values())
        self.qc.add(
            job,
            costs.gathered_scans(self._base, everyone),
            {"records": [file for files in records.values() for file in files]},
        )

    def _contents(self, images: ImagePlan, *given: Path | None) -> list[tuple[Path, str]]:
        files = (*given, images.recipe.atlas.image, images.recipe.reference)
        return [(path, self._digests.of(path)) for path in files if isinstance(path, Path)]
