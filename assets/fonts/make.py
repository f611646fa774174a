#!/usr/bin/env python3
"""Cuts the fonts down to what the window and the maps use. Needs `pip install fonttools`.

    make.py Inter-Regular.otf Inter-SemiBold.otf lucide.ttf Alegreya-Medium.ttf Alegreya-MediumItalic.ttf

Inter is in Debian's fonts-inter, lucide.ttf in npm's lucide-static, and Alegreya in npm's @expo-google-fonts/alegreya.
"""
import re
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
MAP_FONTS = HERE / "../../crates/terrella-maps/assets/fonts"
# Latin, Greek, Cyrillic, punctuation, arrows and the minus sign.
TEXT = "20-17f,218-21b,300-30c,370-45f,490-491,1ea0-1ef9,2010-203a,2190-2193,2212"
ICONS = ",".join(re.findall(r"u\{(\w+)\}", (HERE / "../../src/viewer/ui/widgets/icons.rs").read_text()))

for source, characters in zip(map(Path, sys.argv[1:]), [TEXT, TEXT, ICONS, TEXT, TEXT], strict=True):
    font = TTFont(source)
    del font["GSUB"]  # Ligatures and alternates, which nothing uses.
    cutter = subset.Subsetter()
    cutter.populate(unicodes=subset.parse_unicodes(characters))
    cutter.subset(font)
    font.save((MAP_FONTS if source.name.startswith("Alegreya") else HERE) / source.name)
