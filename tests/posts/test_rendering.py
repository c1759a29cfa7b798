"""Stored HTML is made again after a new renderer, and after a time-out."""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from posts import actions
from posts.actions.rendering import WAITS
from posts.models import FailedRendering, Post
from posts.summary.actions import publish_summary, reword_part
from posts.summary.draft import Draft, fingerprint_of
from posts.tasks import tidy
from readinggroup.groups.content import content_models
from readinggroup.markup import is_plain, rendering
from readinggroup.search.models import Entry
from readings.actions import change_reading, claim_paper
from readings.models import Claim
from tests import cast

from .archive.moving.term import exported, imported


@contextmanager
def timing_out():
    with patch.object(rendering, "convert_in_child", return_value=None) as renderer:
        yield renderer


def kinds_left_plain():
    return {
        model.__name__
        for model in content_models()
        if any(is_plain(row.html) for row in model.objects.all())
    }


def test_html_from_an_older_renderer_is_rebuilt(member, reading):
    post = cast.make_post(member)
    cast.make_claim(reading, member, "Goats", "*New*")
    for model in (Post, Claim):
        model.objects.update(html="old", renderer_version=0)
    tidy()
    assert Claim.objects.get().html == "<p><em>New</em></p>"
    assert Post.objects.values_list("html", "version").get() == (post.html, post.version + 1)


def test_every_kind_of_text_that_timed_out_is_formatted_later(signed_in, leader, member, reading):
    with timing_out():
        change_reading(actor=leader, reading=reading, note="A *note*")
        claim_paper(actor=member, reading=reading, paper="Goats", remark="A *remark*")
        post = actions.publish_post(
            actor=member, kind="commentary", reading=reading, text="A *post*", takeaway="$q$ holds."
        )
        actions.add_comment(actor=member, on=reading, text="A *comment*")
        seen = fingerprint_of(Draft(reading, leader).part("overview"))
        reword_part(actor=leader, reading=reading, key="overview", text="A *part*", seen=seen)
        publish_summary(actor=leader, reading=reading)
    client, url = signed_in(member), reading.get_absolute_url()
    assert "too long to format" in client.get(url).text
    assert kinds_left_plain() == {model.__name__ for model in content_models()}

    tidy()
    assert kinds_left_plain() == set()
    page = client.get(url).text
    for word in ("note", "remark", "post", "comment", "part"):
        assert f"<em>{word}</em>" in page
    assert 'class="plain">' not in page
    assert "*" not in Entry.objects.get(kind="post", object_id=post.pk).text


@pytest.mark.parametrize("version", [0, 1], ids=["today", "by version 1"])
def test_a_text_left_plain_outwaits_a_busy_machine(member, time_machine, version):
    with timing_out():
        cast.make_post(member, "*Late*")
        Post.objects.update(renderer_version=version)
        tidy()
    time_machine.move_to(timezone.now() + WAITS[0])
    tidy()
    assert Post.objects.get().html == "<p><em>Late</em></p>"
    assert not FailedRendering.objects.exists()


def test_a_hopeless_text_is_tried_a_few_times_and_then_left(member, time_machine):
    with timing_out() as renderer:
        cast.make_post(member, "*Never*")
        for _ in range(72):
            time_machine.move_to(timezone.now() + timedelta(hours=1))
            tidy()
    assert renderer.call_count == 2 + len(WAITS)
    assert Post.objects.get().is_plain
    assert not FailedRendering.objects.exists()


def test_one_time_out_does_not_make_a_formatted_text_plain(member):
    post = cast.make_post(member, "*Fine*")
    Post.objects.update(renderer_version=1)
    with timing_out():
        tidy()
    assert Post.objects.get().html == post.html


def test_an_edit_made_during_the_sweep_stays(member):
    with timing_out():
        cast.make_post(member, "*Old*")

    def edit_meanwhile(text):
        Post.objects.filter(text="*Old*").update(text="New")
        return "<p><em>Old</em></p>"

    with patch.object(rendering, "convert_in_child", edit_meanwhile):
        tidy()
    assert Post.objects.get().html == "<p>New</p>"


def test_a_text_that_timed_out_during_an_import_is_formatted_later(member):
    cast.make_post(member, "*Moved*")
    entries = exported(member.group)
    with timing_out():
        group = imported(entries)
    tidy()
    assert group.posts.get().html == "<p><em>Moved</em></p>"
