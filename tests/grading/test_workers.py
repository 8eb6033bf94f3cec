import signal

from perceptron_spec.grading.workers import Lost, run_all


def test_a_worker_that_raises_or_dies_costs_only_its_own_task():
    tasks = [("dies", signal.SIGKILL), ("raises", -1), ("fine", signal.SIGCHLD), ("too", signal.SIGCHLD)]
    answers = dict(run_all(signal.raise_signal, tasks, jobs=2))
    lost = {key: isinstance(answer, Lost) for key, answer in answers.items()}
    assert lost == {"dies": True, "raises": True, "fine": False, "too": False}
