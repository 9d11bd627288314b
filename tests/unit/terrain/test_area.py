"""Places, as people paste them."""

import pytest
from gridform.core.errors import GridformError
from gridform.core.terrain.area import parse_place


@pytest.mark.parametrize(
    "text",
    [
        "44.2706, -71.3033",
        "44.2706,-71.3033",
        " 44.2706 -71.3033 ",
        "(44.2706°, −71.3033°)",
        "44,2706 -71,3033",
        "44,2706; -71,3033",
        "44,2706, -71,3033",
        "44,2706,-71,3033",
        "44.2706, 288.6967",
        "44.2706° N, 71.3033° W",
        "44.2706n71.3033w",
        "N44.2706 W71.3033",
        "71.3033 W 44.2706 N",
        "44°16'14.2\"N 71°18'11.9\"W",
        "44°16′14″N 71°18′12″W",
        "44° 16,236' N, 71° 18,198' W",
        "N 44° 16.236 W 071° 18.198",
        "44 16 14 N 71 18 12 W",
        "44:16:14N 71:18:12W",
        "44°16'14\", -71°18'12\"",
    ],
)
def test_every_usual_spelling(text):
    assert parse_place(text) == pytest.approx((44.2706, -71.3033), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("46,7", (46, 7)),
        ("46,5 7,25", (46.5, 7.25)),
        ("-0°30', 0°15'", (-0.5, 0.25)),
        ("3S 37E", (-3, 37)),
    ],
)
def test_short_and_southern_places(text, place):
    assert parse_place(text) == place


@pytest.mark.parametrize(
    "text",
    [
        "Everest",
        "44.27",
        "44,5,7",
        "1 2 3",
        "44N 71N",
        "-44 S, 7 E",
        "44°61'N 7°E",
        "120, 30",
        "9" * 9999,
    ],
    ids=lambda text: text[:12],
)
def test_anything_else_is_refused(text):
    with pytest.raises(GridformError, match=r"^Center"):
        parse_place(text)
