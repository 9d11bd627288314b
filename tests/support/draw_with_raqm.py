"""Prints a line of text as Pillow draws it: its width, then a byte for each pixel.

It needs a process of its own: in Debian's Blender, the system's libraries displace Pillow's.
"""

import json
import sys

from PIL import Image, ImageDraw, ImageFont, features

text, path, size, weight, engine = json.loads(sys.argv[1])
assert features.check("raqm"), "Pillow needs the system's libfribidi"
face = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout[engine])
if weight:
    axes = face.get_variation_axes()
    face.set_variation_by_axes([weight if a["maximum"] == 900 else a["default"] for a in axes])
page = Image.new("L", (size * (len(text) + 2), 4 * size))
ImageDraw.Draw(page).text((size, size), text, 255, face)
page = page.point(lambda value: value > 127)
page = page.crop(page.getbbox())
sys.stdout.buffer.write(page.width.to_bytes(4) + page.tobytes())
