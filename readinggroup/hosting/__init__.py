"""Serving, backing up and checking a site."""
