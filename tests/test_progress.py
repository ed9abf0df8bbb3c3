from concurrent.futures import ThreadPoolExecutor

import pytest

from nbcore.progress import Abandoned, Job, carried, checkpoint, part, steps, tracked


def test_untracked_steps_are_a_plain_loop():
    checkpoint()
    assert list(steps([3, 4])) == [3, 4]


def test_parts_and_steps_nest():
    job, seen = Job(), []
    with tracked(job):
        with part(0.2):
            seen += [job.done for _ in steps("ab")]
        with part(0.8):
            seen += [job.done for _ in steps("ab") for _ in steps("cd")]
    assert [*seen, job.done] == pytest.approx([0, 0.1, 0.2, 0.4, 0.6, 0.8, 1])


def test_abandoned_work_stops_at_the_next_step_and_later_work_runs():
    job, seen = Job(), []

    def work():
        for step in steps(range(9)):
            seen.append(step)
            job.abandoned = step == 2

    with tracked(job), pytest.raises(Abandoned):
        work()
    assert seen == [0, 1, 2]
    assert list(steps([1])) == [1]


def test_other_threads_stop_too():
    with tracked(Job(abandoned=True)), ThreadPoolExecutor(1) as pool, pytest.raises(Abandoned):
        list(pool.map(carried(abs), [1]))
