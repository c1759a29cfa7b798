import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.ports import free_port, reserve


def test_a_server_can_listen_on_a_free_port_again_and_again():
    port = free_port()
    for _ in range(2):
        with socket.create_server(("127.0.0.1", port)) as server:
            assert server.getsockname()[1] == port


def test_another_process_cannot_reserve_a_port_that_was_given_out():
    result = subprocess.run(
        [sys.executable, "-c", f"from tests.ports import reserve; reserve({free_port()})"],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        text=True,
    )
    assert "Address already in use" in result.stderr


def test_a_port_with_a_server_on_it_cannot_be_reserved():
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.raises(OSError, match="in use"):
        reserve(server.getsockname()[1])
