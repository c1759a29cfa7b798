import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import Celery
from kombu import Connection

from readinggroup import celery
from tests.ports import free_port
from tests.site import wait_for


@pytest.fixture
def connect(tmp_path):
    options = {"folder": str(tmp_path)}
    return lambda: Connection(transport="readinggroup.broker:Transport", transport_options=options)


def take_all(connect):
    with connect() as connection:
        channel = connection.channel()
        return [message.payload for message in iter(lambda: channel.basic_get("q", True), None)]


def put_all(connect, payloads):
    with connect() as connection:
        for payload in payloads:
            connection.Producer().publish(payload, routing_key="q")


def test_messages_come_out_in_order(connect):
    put_all(connect, range(5))
    assert take_all(connect) == [0, 1, 2, 3, 4]


def test_each_message_reaches_one_reader_whole_while_others_are_written(connect):
    payloads = [[number, "x" * 50_000] for number in range(120)]
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(put_all, connect, payloads)
        taken = []
        while not writing.done():
            taken += sum(pool.map(take_all, [connect] * 3), [])  # noqa: RUF017
    assert sorted(taken + take_all(connect)) == payloads


def test_a_file_emptied_by_a_power_cut_is_passed_over(connect, tmp_path):
    put_all(connect, [1])
    (tmp_path / "q" / "0.json").touch()
    assert take_all(connect) == [1]
    assert list((tmp_path / "q").iterdir()) == []


@pytest.fixture
def use_broker(monkeypatch):
    def use(url, **settings):
        monkeypatch.delenv("CELERY_BROKER_URL")
        monkeypatch.setattr(celery, "app", Celery(broker=url, set_as_current=False, **settings))

    return use


def test_a_burst_of_wakes_sends_one_message_after_the_commit(
    db, use_broker, tmp_path, django_capture_on_commit_callbacks
):
    use_broker(
        None,
        broker_transport="readinggroup.broker:Transport",
        broker_transport_options={"folder": str(tmp_path)},
    )
    with django_capture_on_commit_callbacks() as callbacks:
        for _ in range(20):
            celery.wake("burst")
    assert list(tmp_path.iterdir()) == []
    for callback in callbacks:
        callback()

    sent = wait_for(lambda: [f for f in tmp_path.rglob("*.json") if '"burst"' in f.read_text()])
    assert len(sent) == 1


def test_waking_does_not_wait_for_a_broker_that_hangs(
    db, use_broker, django_capture_on_commit_callbacks
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        use_broker(f"redis://127.0.0.1:{silent.getsockname()[1]}")
        with django_capture_on_commit_callbacks(execute=True):
            celery.wake("hanging")
        # The action is over, and only now is the broker called.
        silent.accept()[0].close()


def test_waking_gives_up_quietly_on_a_broker_that_is_down(use_broker, caplog, monkeypatch):
    use_broker(f"redis://127.0.0.1:{free_port()}")
    monkeypatch.setattr("kombu.utils.functional.sleep", lambda _: pytest.fail("It tried again."))
    celery._send("down")
    assert caplog.records == []
