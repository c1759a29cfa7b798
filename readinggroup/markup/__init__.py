"""Text in, safe HTML out. Nothing here needs Django."""

from .plain import is_plain, plain_text
from .rendering import RENDERER_VERSION, render, version_of

__all__ = ["RENDERER_VERSION", "is_plain", "plain_text", "render", "version_of"]
