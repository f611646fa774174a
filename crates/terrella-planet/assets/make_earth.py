#!/usr/bin/env python3
"""Makes earth.png from ETOPO5. Needs Debian's ferret-datasets, and numpy, scipy and pillow."""

from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin
from scipy.io import netcdf_file

SOURCE = "/usr/share/ferret-vis/data/etopo5.cdf"
BLACK_M = -11000

with netcdf_file(SOURCE, mmap=False) as file:
    nodes = file.variables["ROSE"][:].astype(float)

# The source has nodes every 5 minutes, from the south pole and from 0°E. A pixel spans 3 × 3 of them.
nodes = np.roll(nodes[::-1], nodes.shape[1] // 2, axis=1)
nodes = np.hstack([nodes, nodes[:, :1]])


def halve(grid: np.ndarray) -> np.ndarray:
    rows = (grid[:-2:2] + 2 * grid[1::2] + grid[2::2]) / 4
    return (rows[:, :-2:2] + 2 * rows[:, 1::2] + rows[:, 2::2]) / 4


# A plain mean would let deep water drown the low land beside it.
land = halve((nodes >= 0).astype(float))
above = halve(np.maximum(nodes, 0))
below = halve(np.minimum(nodes, 0))
metres = np.where(land >= 0.5, np.maximum(above, 1), np.minimum(below, -1))

# Coarser steps where they do not show keep the file small.
step = np.select([metres < -1000, metres < -200, metres < 500], [32, 8, 1], 4)
values = (np.round(metres / step) * step - BLACK_M).astype(np.uint16)

text = PngImagePlugin.PngInfo()
text.add_text("terrella:height-range", f"{BLACK_M},{BLACK_M + 65535}")
text.add_text("Source", "ETOPO5, NOAA National Geophysical Data Center, 1988. Public domain.")
Image.fromarray(values).save(Path(__file__).with_name("earth.png"), pnginfo=text, optimize=True)
