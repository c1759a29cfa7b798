"""Accounts, and the ways to sign in to them."""

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "/sign-in/"
