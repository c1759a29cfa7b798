import pytest
from django.core.exceptions import ValidationError

from posts.progress.actions import count_best_weeks
from readinggroup.groups.actions import change_group


def test_no_count_of_best_weeks_keeps_the_other_settings_from_being_saved(admin):
    count_best_weeks(actor=admin, best_weeks=100)
    with pytest.raises(ValidationError, match="from 1 to 100"):
        count_best_weeks(actor=admin, best_weeks=101)
    change_group(actor=admin, place="Room 2")
    assert (admin.group.best_weeks, admin.group.place) == (100, "Room 2")
