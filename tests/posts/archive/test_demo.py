import pytest

from tests.site import new_site


@pytest.mark.site
def test_the_demo_shows_a_group_in_mid_term_and_leaves_the_hosts_site_alone(tmp_path):
    with new_site(tmp_path) as site:
        site.start(command="demo")
        member, leader, admin = map(site.sign_in, site.links)
        for headers, words in [
            (member, "Which related paper will you read?"),
            (leader, "Open the draft"),
            (admin, "Group settings"),
        ]:
            assert words in site.request("/g/demo/", headers=headers).read().decode()
        assert "Read by" in site.request("/g/demo/posts/", headers=member).read().decode()
        assert not site.data_dir.exists()
        assert site.mail == []
