import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from readinggroup.markup import is_plain, plain_text, render
from readinggroup.markup.bounded import children

SLOW = "<b>\n" + "|a" * 2000 + "\n" + "|-" * 2000 + "\n" + "|\n" * 2000


def test_slow_text_is_kept_plain_and_delays_no_other():
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(render, SLOW)
        while not children.turn.locked():
            time.sleep(0.01)
        assert render("*a*") == "<p><em>a</em></p>"
        assert not slow.done()
    assert is_plain(slow.result())
    assert plain_text(slow.result()) == SLOW.strip()
    assert render("*b*") == "<p><em>b</em></p>"


def test_the_longest_post_is_formatted():
    section = "## Part\n\nWe show that $x_i^2 < y$ *always* holds, as many expected it would.\n\n"
    assert not is_plain(render((section + "- one\n- two\n\n" + "More words. " * 30 + "\n\n") * 220))


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(render, [f"*{number}*" for number in range(60)]))
    assert answers == [f"<p><em>{number}</em></p>" for number in range(60)]


def test_a_child_that_has_gone_is_replaced():
    render("*a*")
    process, _ = children.usual.running
    process.terminate()
    assert render("*b*") == "<p><em>b</em></p>"


FORK_THEN_DIE = """
import os, sys
from readinggroup.markup import render
render("*warm*")
if os.fork() == 0:
    print(render("*forked*"), flush=True)
    os._exit(0)
os.wait()
print(render("*parent*"), "django" in sys.modules, "markdown" in sys.modules, flush=True)
os.kill(os.getpid(), 9)
"""


def test_it_needs_no_django_survives_a_fork_and_leaves_no_child():
    # Children share the error pipe, so this returns only once all of them have gone.
    done = subprocess.run(
        [sys.executable, "-c", FORK_THEN_DIE], capture_output=True, text=True, timeout=25
    )
    assert done.stdout == "<p><em>forked</em></p>\n<p><em>parent</em></p> False False\n"
