import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from engine import PalateError, Workspace
from engine.api.tasks import audit, auditing, training
from engine.jobs.job import Request
from engine.progress import silent
from tests.factories import planted
from tests.workspace import job_tasks

SLOW = Request.of(job_tasks.write_slowly, "Writing", target="made.txt")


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
    assert workspace.open("clubs", trained.checkpoint).audit().to_json()["groups"]["none"]["attention"]
    assert sorted(workspace.home.rglob("*.npz")) == stored
