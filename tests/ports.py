"""Ports on loopback for servers that start later, or stop and start again."""

import atexit
import random
import socket
from contextlib import ExitStack, suppress

# Below the ports that a system hands out by itself, to any new connection or server on port 0.
PORTS = range(20_000, 32_768)


def free_port():
    """A port that nothing listens on, and that no other test gets while this process lives."""
    for port in random.SystemRandom().sample(PORTS, 100):
        with suppress(OSError):
            reserve(port)
            return port
    raise OSError("Found no free port.")


def reserve(port):
    """Holds the UDP port of that number, which tells other processes and leaves TCP free."""
    with ExitStack() as stack:
        stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
        socket.create_server(("127.0.0.1", port)).close()
        atexit.register(stack.pop_all().close)
