"""Accounts know nothing of groups. Each is sent in the transaction that gives cause for it."""

from django.dispatch import Signal

# `user` has shown that `addresses` are theirs: their own, and any that they are giving up for it.
# `former` is the unproved account that they did it from, if any.
address_proved = Signal()

# The host has vouched for the address of `user`, and speaks for them.
address_vouched_for = Signal()
