"""Draws an uploaded image afresh, so that nothing but its pixels is kept."""

from io import BytesIO
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, ImageSequence

FORMATS = ("AVIF", "BMP", "GIF", "JPEG", "PNG", "TIFF", "WEBP")
PHOTOGRAPHS = {"AVIF", "JPEG", "MPO"}
LONGEST_SIDE = 2400
MOST_PIXELS = 40_000_000
MOST_FRAMES = 500


def reencode(file: IO[bytes], name: str) -> tuple[bytes, str]:
    """Return the new file and its type: jpeg, png or, for an animation, webp."""
    try:
        with Image.open(file, formats=FORMATS) as image:
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))  # Decodes a large JPEG at part size.
            frames = getattr(image, "n_frames", 1) if image.format in {"GIF", "WEBP"} else 1
            if image.width * image.height * frames > MOST_PIXELS or frames > MOST_FRAMES:
                raise Image.DecompressionBombError
            return _animation(image) if frames > 1 else _still(image)
    except Image.DecompressionBombError:
        problem = _("%(name)s has too many pixels or frames. Save it at a smaller size.")
    except (OSError, ValueError, SyntaxError, EOFError):
        problem = _("%(name)s cannot be read as an image. Save it as PNG or JPEG and try again.")
    raise ValidationError(problem % {"name": name})


def _still(image: Image.Image) -> tuple[bytes, str]:
    kind = "jpeg" if image.format in PHOTOGRAPHS and not image.has_transparency_data else "png"
    # The orientation is in the metadata, which is about to go.
    ImageOps.exif_transpose(image, in_place=True)
    output = BytesIO()
    _pixels(image).save(output, kind, quality=88)
    return output.getvalue(), kind


def _animation(image: Image.Image) -> tuple[bytes, str]:
    frames, durations, output = [], [], BytesIO()
    for frame in ImageSequence.Iterator(image):
        frames.append(_pixels(frame))
        durations.append(frame.info.get("duration") or 100)
    frames[0].save(output, "webp", append_images=frames[1:], duration=durations, method=0)
    return output.getvalue(), "webp"


def _pixels(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        # Converting 16-bit grey would clip it to white, where it has to be scaled.
        image = image.convert("I").point(lambda value: value / 256)
    copy = image.convert("RGBA" if image.has_transparency_data else "RGB")
    copy.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    copy.info = {}
    return copy
