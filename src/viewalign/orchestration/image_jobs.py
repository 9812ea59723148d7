"""The jobs that take images to features."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import numpy as np

from viewalign.core.digests import digest
from viewalign.core.disclosure import pooled
from viewalign.core.files import file_name
from viewalign.imaging.jobs import BatchJob, ChecksJob, LabelNamesJob, PetJob, Scan, ScanSet, T1Job
from viewalign.imaging.recipe import AtlasSource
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
        self.t1 = Stage[T1Job]("t1", paths.SCAN_T1, paths.ANATOMY, paths.REGIONS)
        self.pet = Stage[PetJob]("pet", paths.SCAN_PET, paths.REGIONS)
        self.pet_in_segmentation = Stage[PetJob]("pet_in_segmentation", paths.SCAN_PET, paths.REGIONS)
        self.scan_batch = Stage[BatchJob]("scan_batch", paths.SCAN_BATCH)
        self.label_names = Stage[LabelNamesJob]("label_names", paths.LABEL_NAMES)
        self.qc = Stage[ChecksJob]("qc", paths.SCAN_COUNTS, paths.SCAN_FAILURES, paths.QC_PAGE, paths.QC_TABLE)
        self.image_features = Stage[ScanSet]("image_features", paths.FEATURES, paths.FEATURE_TABLE)

        self._base = base
        self._resolution = plan.config.registration.resolution
        self._digests = FileDigests(plan.config.results / paths.FILE_DIGESTS)
        modalities, records = [], {}
        for suffix, cohort in plan.cohorts.items():
            for name, images in cohort.images.items():
                scans = ScanSet(name + suffix, images.recipe, images.excluded, images.accepted, images.icv)
                reads = self._add_scans(name, suffix, cohort.images)
                cost = costs.gathered_scans(base, len(images.scans))
                self.image_features.add(scans, cost, reads, modality=file_name(scans.name))
                modalities.append(scans)
                records[scans.name] = [file for files in reads.values() for file in files]
        if modalities:
            self._add_checks(plan, modalities, records)
        self._digests.save()

    @property
    def stages(self) -> list[Stage]:
        """Each comes after those whose results it reads."""
        scans: list[Stage] = [self.t1, self.pet, self.pet_in_segmentation, self.scan_batch]
        return [*scans, self.label_names, self.qc, self.image_features]

    def _add_scans(self, name: str, suffix: str, plans: Mapping[str, ImagePlan]) -> dict[str, list[str]]:
        """For the modality `name` among a cohort's `plans`. Returns its scans' records, under their patterns."""
        images, modality = plans[name], file_name(name + suffix)
        records: dict[str, list[str]] = {paths.SCAN_T1: [], paths.SCAN_PET: [], paths.SCAN_BATCH: []}
        if images.source.kind == "t1":
            records[paths.SCAN_T1] = self._add_t1s(modality, images)
        elif images.anatomy is None:
            records[paths.SCAN_BATCH] = self._add_batches(modality, images)
        elif plans[images.anatomy].source.kind == "t1":
            records[paths.SCAN_PET] = self._add_pets(modality, file_name(images.anatomy + suffix), images)
        else:
            records[paths.SCAN_PET] = self._add_pets_in_segmentations(modality, plans[images.anatomy], images)
        if not records[paths.SCAN_BATCH]:
            self.label_names.add(LabelNamesJob(images.recipe.regions.measured), self._base, {}, modality=modality)
        return records

    def _add_t1s(self, modality: str, images: ImagePlan) -> list[str]:
        cost_of = costs.segmented_t1 if images.is_segmented else costs.raw_t1
        cost, outputs = cost_of(self._base, self._resolution), []
        for subject, file in images.scans.items():
            mask, accepted = images.masks.get(subject), subject in images.accepted
            contents = self._contents(images, file.path, mask, images.template)
            job = T1Job(subject, file, images.recipe, mask, images.template, self._resolution, accepted, contents)
            outputs.append(self.t1.add(job, cost, {}, modality=modality, subject=file_name(subject)))
        return outputs

    def _add_pets(self, modality: str, anatomy: str, images: ImagePlan) -> list[str]:
        outputs = []
        for subject, file in images.scans.items():
            job = PetJob(subject, file, images.recipe, None, self._contents(images, file.path))
            reads = {paths.ANATOMY: [paths.ANATOMY.format(modality=anatomy, subject=file_name(subject))]}
            cost = costs.raw_pet(self._base, self._resolution)
            outputs.append(self.pet.add(job, cost, reads, modality=modality, subject=file_name(subject)))
        return outputs

    def _add_pets_in_segmentations(self, modality: str, anatomy: ImagePlan, images: ImagePlan) -> list[str]:
        cost, outputs = costs.raw_pet(self._base, resolution=1), []
        for subject, file in images.scans.items():
            labels = anatomy.scans[subject].path
            job = PetJob(subject, file, images.recipe, labels, self._contents(images, file.path, labels))
            outputs.append(self.pet_in_segmentation.add(job, cost, {}, modality=modality, subject=file_name(subject)))
        return outputs

    def _add_batches(self, modality: str, images: ImagePlan) -> list[str]:
        method = digest(images.recipe, code_of(self.scan_batch.script).digest)
        batches: dict[int, dict[str, Scan]] = defaultdict(dict)
        for subject, file in images.scans.items():
            contents = self._contents(images, file.path)
            scan = Scan(file, digest(method, subject, file, contents), contents)
            batches[crc32(subject.encode()) % BATCHES][subject] = scan
        return [
            self.scan_batch.add(
                BatchJob(scans, images.recipe), costs.scans(self._base, len(scans)), {}, modality=modality, batch=batch
            )
            for batch, scans in sorted(batches.items())
        ]

    def _add_checks(self, plan: Plan, modalities: list[ScanSet], records: dict[str, list[str]]) -> None:
        labels: dict[str, str] = {}
        for cohort in plan.cohorts.values():
            scanned = np.isin(
                cohort.subjects.ids,
                [subject for each in cohort.images.values() for subject in (*each.scans, *each.excluded)],
            )
            ids, names = cohort.subjects.ids[scanned], cohort.subjects.labels[scanned]
            shown = pooled(np.where(names == "", "(unknown)", names), cohort.people.of(ids))
            labels.update(zip(ids.tolist(), shown.tolist(), strict=True))
        job = ChecksJob(modalities, records, labels, plan.cohort.subjects.simulated)
        everyone = sum(len(images.scans) for cohort in plan.cohorts.values() for images in cohort.images.values())
        reads = {"records": [file for files in records.values() for file in files]}
        self.qc.add(job, costs.gathered_scans(self._base, everyone), reads)

    def _contents(self, images: ImagePlan, *given: Path | None) -> list[tuple[Path, str]]:
        """A file that is not there has a fault, which its job reports."""
        regions = images.recipe.regions
        files = (*given, regions.image if isinstance(regions, AtlasSource) else None, images.recipe.reference)
        return [(path, self._digests.of(path)) for path in files if isinstance(path, Path) and path.is_file()]
