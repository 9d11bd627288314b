"""The letters that can be sliders. The settings list them, so this needs no numpy."""

import string

# Blender's property names are ASCII, and "lambda" is a keyword of Python. A .blend stores these.
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta kappa lam mu nu xi rho sigma phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηκλμνξρσφχψω", strict=True))
"""From name to letter. π, τ and θ have meanings, and the others look like Latin letters."""

SLIDER_NAMES = (*string.ascii_letters, *GREEK)
