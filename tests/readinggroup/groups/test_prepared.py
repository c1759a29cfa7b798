from posts.models import Post
from readinggroup.groups.models import Group, Privacy
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from tests import cast


@prepared
def posts_for(viewer):
    return Post.objects.visible_to(viewer).order_by("pk")


def test_rows_are_read_afresh_and_know_the_group_as_it_is_now(member):
    first = cast.make_post(member)
    assert posts_for(Viewer.of(member)) == [first]

    second = cast.make_post(member)
    Group.objects.update(name="Renamed")
    posts = posts_for(Viewer(Group.objects.get(), member))
    assert posts == [first, second]
    assert posts[0].group.name == "Renamed"


def test_sql_is_not_shared_between_standpoints(group, member, outsider):
    group.privacy = Privacy.PUBLIC
    public, kept = cast.make_post(member), cast.make_post(member, audience="group")
    assert posts_for(Viewer.of(member)) == [public, kept]
    assert posts_for(Viewer(group)) == [public]
    assert posts_for(Viewer.of(outsider)) == []
    group.privacy = Privacy.PRIVATE
    assert posts_for(Viewer(group)) == []


def test_post_first_is_worked_out_for_each_member(group, member, peer, reading):
    group.post_first = True
    commentary = cast.make_post(peer, reading=reading)
    assert posts_for(Viewer.of(peer)) == [commentary]
    assert posts_for(Viewer.of(member)) == []
