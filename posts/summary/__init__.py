"""Drafting the leader's summary."""
