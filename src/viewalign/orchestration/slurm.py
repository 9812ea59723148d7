"""Snakemake's Slurm executor, made to say why a job failed, to keep to a time limit, and to ask again for more."""

import asyncio
import shlex
import sys
from collections.abc import AsyncIterator, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from snakemake.iocontainers import ResourceList
from snakemake_executor_plugin_slurm import Executor
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from viewalign.orchestration.slurm_requests import Requests, minutes_of
from viewalign.orchestration.slurm_states import (
    ENDED,
    NEVER_STARTS,
    Status,
    forgotten_status,
    queue,
    slurm,
    state_in_log,
)

MOST_RESUBMISSIONS, GROWTH = 3, 2
RESOURCE_THAT_RAN_OUT = {"TIMEOUT": "runtime", "OUT_OF_MEMORY": "mem_mb"}
NOT_ITS_FAULT = ("NODE_FAIL", "BOOT_FAIL", "PREEMPTED")
LONGEST_WAIT, LONGER_BY = 60, 1.5  # seconds between looks at the queue


def use_our_executor() -> None:
    """In place of the plugin's own, for `--executor slurm`. Call it before Snakemake starts any job."""
    ExecutorPluginRegistry().get_plugin("slurm").executor = SlurmExecutor


class SlurmExecutor(Executor):
    """The plugin builds and submits each command. This changes what is asked for, and how jobs are watched."""

    next_seconds_between_status_checks: float

    def __post_init__(self, test_mode: bool = False) -> None:
        super().__post_init__(test_mode)
        self._requests = Requests.from_environment()
        self._raised: dict[Any, dict[str, int]] = {}  # for a job that was killed, what it asks for next
        self._resubmissions: dict[Any, int] = {}

    def run_job(self, job: Any) -> None:
        """Submit one job or group."""
        try:
            asked: dict[str, Any] = dict(job.resources.items()) | self._raised.get(job, {})
            if self._requests.partition:
                asked["slurm_partition"] = self._requests.partition
            asked["runtime"] = min(asked["runtime"], self._time_limit(asked.get("slurm_partition")))
            job._resources = ResourceList(fromdict=asked)  # Snakemake has no way to cap what a group adds up to
            super().run_job(job)
        except Exception as error:  # it is in a thread of its own, where an error would leave the run waiting for ever
            self._report_job_error_threadsafe(
                SubmittedJobInfo(job), f"It was not submitted: {error.__context__ or error}"
            )

    def get_account_arg(self, job: Any) -> Iterator[str]:
        """No account is guessed or checked, since Slurm knows best."""
        account = self._requests.account or job.resources.get("slurm_account")
        yield f" -A {shlex.quote(str(account).split(',')[0])}" if account else ""

    def report_job_error(self, job_info: SubmittedJobInfo, msg: str | None = None, **details: Any) -> None:
        """Snakemake drops the message of a group, so it is said here. The plugin appends its whole command to it."""
        if msg:
            self.logger.error(f"Error: {job_info.job.name}: {msg.partition('sbatch call:')[0].strip()}")
        super().report_job_error(job_info, **details)

    async def check_active_jobs(self, active_jobs: list[SubmittedJobInfo]) -> AsyncIterator[SubmittedJobInfo]:
        """Report the jobs that have ended, and yield the others."""
        first_wait = self.workflow.executor_settings.init_seconds_before_status_checks
        listed = await asyncio.to_thread(queue, self.run_uuid, self._submitted_job_clusters) if active_jobs else None
        waiting = []
        for each in active_jobs:
            # While Slurm does not answer, nothing is known to have ended.
            status = Status("UNKNOWN") if listed is None else listed.get(each.external_jobid)
            if not self._has_ended(each, status or forgotten_status(each.external_jobid, each.aux["slurm_logfile"])):
                waiting.append(each)
        is_quiet = active_jobs and len(waiting) == len(active_jobs)
        longer = min(self.next_seconds_between_status_checks * LONGER_BY, max(LONGEST_WAIT, first_wait))
        self.next_seconds_between_status_checks = longer if is_quiet else first_wait
        for each in waiting:
            yield each

    def _has_ended(self, submitted: SubmittedJobInfo, status: Status) -> bool:
        number, log = submitted.external_jobid, submitted.aux["slurm_logfile"]
        if status.state == "PENDING" and NEVER_STARTS.search(status.reason):
            slurm("scancel", number)
            self.report_job_error(
                submitted, f"Slurm would never start job {number} ({status.reason}), so it is cancelled."
            )
        elif status.state == "COMPLETED":  # Snakemake goes on to see that its outputs are there
            self.report_job_success(submitted)
            if not self.workflow.executor_settings.keep_successful_logs:
                log.unlink(missing_ok=True)
        elif status.state in ENDED:
            self._fail(submitted, state_in_log(log) or status.state, log)
        else:
            return False
        return True

    def _fail(self, submitted: SubmittedJobInfo, state: str, log: Path) -> None:
        job, resource = submitted.job, RESOURCE_THAT_RAN_OUT.get(state)
        if resource == "mem_mb" and job.resources.get("mem_mb_per_cpu"):
            resource = "mem_mb_per_cpu"
        text = f"Slurm ended job {submitted.external_jobid} with {state}"
        is_retried = bool(resource or state in NOT_ITS_FAULT) and self._resubmissions.get(job, 0) < MOST_RESUBMISSIONS
        if resource:
            had = job.resources.get(resource)
            more = (
                min(GROWTH * had, self._time_limit(job.resources.get("slurm_partition")))
                if resource == "runtime"
                else GROWTH * had
            )
            self._raised.setdefault(job, {})[resource] = more
            text, is_retried = f"{text}, at {resource}={had}", is_retried and more > had
        if is_retried:
            self._resubmissions[job] = self._resubmissions.get(job, 0) + 1
            self.logger.warning(f"Note: {job.name}: {text}. It is submitted again{' with more' if resource else ''}.")
            job.attempt = 0  # Snakemake restarts a job whose attempts are not used up
            self.report_job_error(submitted, aux_logs=[str(log)])
        else:
            advice = " Raise --time-limit, or choose a partition that allows more." if state == "TIMEOUT" else ""
            self.report_job_error(submitted, f"{text}.{advice} Its log is {log}.", aux_logs=[str(log)])

    def _time_limit(self, partition: str | None) -> int:
        """In minutes: the user's, or else the partition's."""
        if self._requests.time_limit:
            return minutes_of(self._requests.time_limit)
        return _partition_limit(partition)


@cache
def _partition_limit(partition: str | None) -> int:
    """sinfo marks the default partition with a star."""
    rows = [line.split("|") for line in (slurm("sinfo", "--noheader", "--format=%P|%l") or "").splitlines()]
    wanted = str(partition).split(",") if partition else [name.rstrip("*") for name, _ in rows if name.endswith("*")]
    limits = [limit for name, limit in rows if name.rstrip("*") in wanted]
    return min((minutes_of(limit) for limit in limits if limit[:1].isdigit()), default=sys.maxsize)
