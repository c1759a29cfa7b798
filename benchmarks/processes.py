"""What some processes use, together with all that they have started."""

from collections.abc import Callable

import psutil


def memory_bytes(*pids: int) -> float:
    """As PSS, which counts a shared page once."""
    return _total(pids, lambda process: process.memory_full_info().pss)


def processor_seconds(*pids: int) -> float:
    """Including that of children who have ended."""
    return _total(pids, lambda process: sum(process.cpu_times()[:4]))


def _total(pids: tuple[int, ...], use: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for parent in map(psutil.Process, pids):
        for process in [parent, *parent.children(recursive=True)]:
            try:
                total += use(process)
            except psutil.NoSuchProcess:
                continue
    return total
