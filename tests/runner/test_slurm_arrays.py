"""A graph of jobs becomes few job arrays, in which every job waits for just what it needs."""

from hypothesis import given
from hypothesis import strategies as st

from ara_cli.runner.slurm_arrays import dependency, plan_arrays


@st.composite
def graphs(draw):
    count = draw(st.integers(1, 14))
    return [draw(st.sets(st.integers(0, number - 1), max_size=2)) if number else set() for number in range(count)]


def ancestors(needs):
    found = {}
    for number in sorted(needs):
        found[number] = needs[number].union(*(found[need] for need in needs[number]))
    return found


@given(graphs(), st.integers(1, 6))
def test_each_job_is_sent_once_and_waits_for_just_what_it_needs(needs, max_size):
    arrays = plan_arrays(needs, max_size)
    waits = {}
    for position, array in enumerate(arrays):
        assert 0 < len(array.numbers) <= max_size
        for task, number in enumerate(array.numbers):
            places = [*array.after_tasks, *((earlier, task) for earlier in array.after_arrays)]
            assert number not in waits and all(earlier < position for earlier, _ in places)
            waits[number] = {arrays[earlier].numbers[index] for earlier, index in places}
    assert ancestors(waits) == ancestors(dict(enumerate(needs)))


def test_a_pipeline_over_many_seeds_is_one_array_for_each_step():
    trainings = range(1, 501)
    needs = [set(), *({0} for _ in trainings), *({0, training} for training in trainings)]
    arrays = plan_arrays(needs, 1001)
    assert [len(array.numbers) for array in arrays] == [1, 500, 500]
    assert [dependency(array, arrays, ["7", "8"]) for array in arrays] == [[], ["afterok:7"], ["aftercorr:8"]]


def test_more_jobs_than_an_array_may_hold():
    assert [len(array.numbers) for array in plan_arrays([set()] * 2500, 1001)] == [1001, 1001, 498]
