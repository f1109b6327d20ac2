"""make-gif.py FOLDER OUT.gif: joins pictures of one size, named NUMBER-MILLISECONDS.png, into a looping GIF."""

from __future__ import annotations

import sys
from pathlib import Path

from PIL import Image

folder, output = sys.argv[1:]
files = sorted(Path(folder).glob("*.png"))
durations = [int(file.stem.split("-")[1]) for file in files]
pictures = [Image.open(file).convert("RGB") for file in files]

# With one palette for all, a pixel that stays is equal from frame to frame, and is stored once.
width, height = pictures[0].size
strip = Image.new("RGB", (width, height * len(pictures)))
for index, picture in enumerate(pictures):
    strip.paste(picture, (0, height * index))
palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)

first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
first.save(output, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
