"""Groups, members, invitations, the roster, and who has access."""
