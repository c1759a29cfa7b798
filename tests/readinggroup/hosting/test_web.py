import threading
from types import SimpleNamespace

from readinggroup.hosting.serving.web import Turns


def test_a_slow_request_does_not_hold_up_the_next():
    turns, answered, go_on = Turns(), [], threading.Event()
    turns.add_task(SimpleNamespace(service=lambda: go_on.wait(30) and answered.append("slow")))
    turns.add_task(SimpleNamespace(service=lambda: (answered.append("quick"), go_on.set())))
    while turns.waiting:
        turns.answer_waiting()
    turns.finish()
    assert answered == ["quick", "slow"]
