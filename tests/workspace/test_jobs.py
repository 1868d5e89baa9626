import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from engine import PalateError, Workspace
from engine.api.tasks import audit, auditing, training
from engine.jobs import board
from engine.jobs.job import Job, Request
from engine.progress import silent
from engine.store import files
from tests.factories import planted
from tests.workspace import job_tasks

SLOW = Request.of(job_tasks.write_slowly, "Writing", target="made.txt", name="clubs")


def half_way(workspace):
    workspace.jobs.start(SLOW)
    while (job := workspace.jobs.find(SLOW)).running and not job.done:
        time.sleep(0.02)
    return job


def finish(workspace):
    (workspace.home / "go").touch()
    return workspace.jobs.wait(SLOW)


def test_many_askers_share_one_run_that_a_fresh_workspace_can_watch(workspace):
    with ThreadPoolExecutor(4) as pool:
        jobs = list(pool.map(lambda _: Workspace().jobs.start(SLOW), range(4)))
    assert len({job.pid for job in jobs}) == 1

    job = half_way(Workspace())
    assert (job.stage, job.fraction, job.curve[0].valid) == ("Writing", 0.25, 0.2)
    assert job.seconds_left > 0
    workspace.jobs.dismiss(SLOW)
    assert [job.request for job in workspace.jobs.all()] == [SLOW]

    job = finish(workspace)
    assert (job.status, job.result) == ("done", {"wrote": "made.txt"})
    assert (workspace.home / "runs").read_text() == "x"
    workspace.jobs.dismiss(SLOW)
    assert workspace.jobs.all() == []


def test_a_cancelled_job_clears_up_and_can_run_again(workspace):
    half_way(workspace)
    workspace.jobs.cancel(SLOW)
    assert workspace.jobs.wait(SLOW).status == "cancelled"
    assert [path.name for path in workspace.home.glob("*made.txt*")] in ([], [".made.txt.lock"])

    half_way(workspace)
    assert finish(workspace).status == "done"
    assert (workspace.home / "made.txt").read_text() == "whole"


@pytest.mark.parametrize(
    ("how", "reason"), [("kill", "was killed"), ("terminate", "told its process to stop")]
)
def test_a_killed_job_shows_as_failed_and_leaves_no_half(workspace, how, reason):
    getattr(psutil.Process(half_way(workspace).pid), how)()
    job = workspace.jobs.wait(SLOW)
    assert job.status == "failed"
    assert reason in job.reason
    assert not (workspace.home / "made.txt").exists()


@pytest.mark.parametrize(
    ("mistake", "reason"), [(True, "No such file. Choose another."), (False, "KeyError")]
)
def test_a_failure_keeps_its_reason(workspace, mistake, reason):
    request = Request.of(job_tasks.fail, "Failing", mistake=mistake)
    workspace.jobs.start(request)
    job = workspace.jobs.wait(request)
    assert job.status == "failed"
    assert job.reason.startswith(reason)


def ended(workspace, request):
    """Records a failure without running a process."""
    Job(request, 1, time.time(), "failed").write(folder := workspace.home / "jobs" / request.key)
    return folder


def test_forgetting_a_data_set_stops_its_jobs_and_drops_their_failures(workspace):
    old, other = (Request.of(job_tasks.fail, "Failing", name=name) for name in ("clubs", "other"))
    for request in (old, other):
        ended(workspace, request)
    half_way(workspace)
    replacing = Request.of(job_tasks.forget, "Replacing", name="clubs")
    workspace.jobs.start(replacing)
    assert workspace.jobs.wait(replacing).result == "went on"
    assert [job.request for job in workspace.jobs.all()] == [replacing, other]
    assert [path.name for path in workspace.home.glob("*made.txt*")] in ([], [".made.txt.lock"])


@pytest.mark.parametrize(
    "damage",
    [{"started": "x"}, {"status": "lost"}, {"curve": [{"epoch": []}]}, {"request": 1}],
)
def test_a_record_with_a_field_of_the_wrong_type_counts_as_none(workspace, damage):
    other = Request.of(job_tasks.fail, "Failing")
    ended(workspace, other)
    record = ended(workspace, SLOW) / "job.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | damage))
    assert [job.request for job in workspace.jobs.all()] == [other]


def test_deleting_a_data_set_stops_its_jobs(workspace):
    workspace.add("clubs", planted())
    process = psutil.Process(half_way(workspace).pid)
    workspace.delete("clubs")
    assert workspace.jobs.all() == []
    process.wait(30)


@pytest.mark.parametrize("call", ["replace", "read_bytes", "unlink"])
def test_on_windows_a_record_that_another_process_has_open_is_waited_for(workspace, monkeypatch, call):
    real, refusals = getattr(Path, call), []

    def busy(path, *arguments):
        if "job.json" in path.name and len(refusals) < 3:
            refusals.append(path)
            raise PermissionError(13, "The file is being used by another process")
        return real(path, *arguments)

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, call, busy)
    ended(workspace, SLOW)
    assert workspace.jobs.find(SLOW).status == "failed" and len(refusals) == 3


def test_a_job_that_does_not_answer_is_killed(workspace, monkeypatch):
    monkeypatch.setattr(board, "PATIENCE", 0.1)
    psutil.Process(half_way(workspace).pid).suspend()
    workspace.jobs.cancel(SLOW)
    assert workspace.jobs.wait(SLOW).status == "cancelled"


def test_a_job_has_its_own_process_group_on_either_system(monkeypatch):
    assert board._apart() == {"process_group": 0} or sys.platform == "win32"
    flags = {
        "CREATE_NEW_PROCESS_GROUP": 0x200,
        "CREATE_NO_WINDOW": 0x8000000,
        "BELOW_NORMAL_PRIORITY_CLASS": 0x4000,
    }
    for name, value in flags.items():
        monkeypatch.setattr(subprocess, name, value, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert board._apart() == {"creationflags": sum(flags.values())}


def test_a_workspace_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PalateError, match="set PALATE_HOME"):
        Workspace(tmp_path / "file").jobs.start(SLOW)


def test_training_leaves_an_evaluated_checkpoint(workspace):
    workspace.add("clubs", planted())
    request = training("clubs", workspace.spec("clubs", "ease", l2=5))
    workspace.jobs.start(request)
    assert workspace.jobs.wait(request).status == "done"
    recommender = workspace.load("clubs", "ease", l2=5)
    assert recommender.evaluate().estimate("ndcg@10").mean > 0.5
    assert "model" not in vars(recommender)


@pytest.mark.parametrize("own", [None, "ACTIVE"])
def test_a_jobs_threads_sleep_while_they_wait_unless_told_otherwise(workspace, monkeypatch, own):
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    if own:
        monkeypatch.setenv("OMP_WAIT_POLICY", own)
    request = Request.of(job_tasks.wait_policy, "Looking")
    workspace.jobs.start(request)
    assert workspace.jobs.wait(request).result == (own or "PASSIVE")


def test_auditing_everyone_leaves_nothing_slow_for_the_page(workspace):
    workspace.add("clubs", planted())
    trained = workspace.train("clubs", epochs=1)
    audit(workspace, silent, **auditing("clubs", trained).arguments)
    stored = sorted(workspace.home.rglob("*.npz"))
    (trained.checkpoint.folder / "weights.safetensors").unlink()
    assert (
        workspace.context("clubs").open(trained.checkpoint).audit().to_json()["groups"]["none"]["attention"]
    )
    assert sorted(workspace.home.rglob("*.npz")) == stored
