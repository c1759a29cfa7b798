import struct
from io import BytesIO
from math import inf, nan

import pytest
from PIL import Image

from posts.figures import reencode


def greys(mode, values):
    image, file = Image.new(mode, (len(values), 1)), BytesIO()
    for x, value in enumerate(values):
        image.putpixel((x, 0), value)
    image.save(file, "tiff")
    return redrawn(file.getvalue())


def redrawn(content):
    data, _kind = reencode(BytesIO(content), "a.tiff")
    return list(Image.open(BytesIO(data)).convert("L").tobytes())


@pytest.mark.parametrize(
    ("mode", "values"),
    [
        ("F", [0, 0.2, 1]),
        ("F", [0, 2e-9, 1e-8]),
        ("F", [-5, -3, 5]),
        ("F", [1000, 1002, 1010]),
        ("I", [0, 200_000, 1_000_000]),
        ("I", [-1000, -600, 1000]),
        ("I", [0, 1, 5]),
        ("I;16", [0, 819, 4095]),
        ("I;16B", [0, 819, 4095]),
    ],
)
def test_measurements_run_from_black_to_white(mode, values):
    assert greys(mode, values) == [0, 51, 255]


@pytest.mark.parametrize(("mode", "white"), [("F", 1), ("F", 255), ("I", 255), ("I;16", 65535)])
def test_a_picture_keeps_its_greys(mode, white):
    kind = float if mode == "F" else round
    assert greys(mode, [kind(white * 0.2), kind(white * 0.8)]) == [51, 204]
    assert greys(mode, [kind(white * 0.6)] * 2) == [153, 153]


@pytest.mark.parametrize("missing", [nan, inf, -inf, -3.4e38])
def test_missing_values_spoil_no_others(missing):
    assert greys("F", [missing, 0, 0.002, 0.01]) == [0, 0, 51, 255]
    assert greys("F", [missing]) == [0]


def test_a_hot_pixel_does_not_darken_the_rest():
    assert greys("F", [1e6] + [0, 0.002, 0.01] * 700)[:4] == [255, 0, 51, 255]


def test_unsigned_values_use_all_32_bits():
    file, pixels = BytesIO(), struct.pack("=3I", 0, 800_000_000, 4_000_000_000)
    Image.frombytes("I", (3, 1), pixels).save(file, "tiff")
    signed, unsigned = (struct.pack("<HHIH", 339, 3, 1, sample_format) for sample_format in (2, 1))
    assert redrawn(file.getvalue().replace(signed, unsigned)) == [0, 51, 255]
