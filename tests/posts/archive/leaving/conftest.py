from ..moving.conftest import signed_in_lately, term  # noqa: F401
