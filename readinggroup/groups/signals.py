"""Changes that bear on what members owe. Each is sent afterwards, in the change's transaction."""

from django.dispatch import Signal

# Members of `group` have joined or begun to take part. `before` holds those who were on the
# roster already, as they were.
members_started = Signal()

# The settings of `group` have changed. `before` is the group as it was.
group_changed = Signal()

# Two members of a group turned out to be one person. `dropped` has left the roster for `kept`.
members_merged = Signal()
