"""Jobs stop only where they may, and only when a stop is due."""

from carina_analysis.jobs import Job, pause, pausing, uninterrupted


def counting(done, until):
    for number in range(until):
        done.append(number)
        pause()
    return "finished"


def test_a_job_passes_its_pauses_until_a_stop_is_due():
    done = []
    job = Job(lambda: counting(done, 10))
    assert job.advance(lambda: len(done) >= 4)
    assert done == [0, 1, 2, 3]
    assert not job.advance(lambda: False)
    assert (len(done), job.result) == (10, "finished")


def test_a_job_does_not_stop_where_it_is_uninterrupted():
    done = []

    def work():
        with uninterrupted():
            counting(done, 5)
        counting(done, 5)

    assert Job(work).advance()
    assert len(done) == 6


def test_a_long_iteration_gives_way_and_loses_no_item():
    job, stops = Job(lambda: list(pausing(range(500)))), 0
    while job.advance():
        stops += 1
    assert (stops, job.result) == (10, list(range(500)))
