"""The kinds of viewer, and the words with which the tables say who may have something."""

from dataclasses import dataclass

PRIVACIES = ("private", "schedule", "public")

# Insiders come first, so that whatever they leave in a cache is there for the others to find.
INSIDERS = ("admin", "leader", "member")
OUTSIDERS = ("removed member", "site admin", "other admin", "stranger")
SIGNED_IN = (*INSIDERS, *OUTSIDERS)
VIEWERS = (*SIGNED_IN, "signed out")


@dataclass(frozen=True)
class Who:
    viewers: tuple[str, ...] = ()
    # The kinds of group in which everyone else may too.
    open_in: tuple[str, ...] = ()
    # What a member who may not is told: 403 if they can know that it exists, or else 404.
    refusal: int = 403
    # Set where even a signed-out visitor gets the refusal, since signing in would not help.
    is_final: bool = False

    def admits(self, viewer, privacy):
        return viewer in self.viewers or privacy in self.open_in


# The member wrote whatever has an author. The leader leads every reading that has a leader.
WHO = {
    "anyone": Who(VIEWERS),
    "signed-in": Who(SIGNED_IN),
    "site-admin": Who(("site admin",)),
    "other-admin": Who(("other admin",), refusal=404),
    "schedule": Who(INSIDERS, open_in=("schedule", "public")),
    "blog": Who(INSIDERS, open_in=("public",)),
    "open-group": Who(open_in=("schedule", "public"), refusal=404),
    "members": Who(INSIDERS),
    "leader": Who(("leader", "admin")),
    "admin": Who(("admin",)),
    "author": Who(("member",)),
    "author+admin": Who(("member", "admin")),
    "author-only": Who(("member",), refusal=404),
    # Held back by "post first" from the member, who has not written for that reading.
    "wrote-first": Who(("leader", "admin"), refusal=404),
    "no-member": Who(),
    "nobody": Who(refusal=404),
    # The address is itself the secret, and whoever holds it is shown what the member would be.
    "key": Who(VIEWERS),
    "dead-key": Who(refusal=404, is_final=True),
    "gone": Who(refusal=410, is_final=True),
    "not-by-get": Who(refusal=405, is_final=True),
}
