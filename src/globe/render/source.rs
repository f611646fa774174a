//! Joins the shaders into one module, after the constants that specialise it.
//!
//! Each file says what it imports in naga_oil's syntax, and a test holds it to that. The files are
//! joined here, in 29 ms with their parsing. naga_oil 0.22 takes over 90 ms, and cannot import a
//! constant that has no type.

use super::constants::declarations;
use super::features::Features;
use crate::globe::display::Quality;

macro_rules! shaders {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../shaders/", $name, ".wgsl")))),*]
    };
}

/// Each file's path and text.
#[rustfmt::skip]
pub(super) const SHADERS: &[(&str, &str)] = &shaders![
    "climate/climate", "climate/koppen", "common/depth", "common/maths", "common/noise",
    "common/view", "land/cover", "land/farmland", "land/grain", "land/land", "land/material",
    "land/natural", "land/provinces", "land/rock", "land/town_sheets", "land/townscape",
    "overlay/layers", "overlay/overlays", "overlay/streamlines", "post/tone", "props/buildings",
    "props/flora", "props/grass", "props/prop", "props/scatter", "props/shade", "props/stand",
    "props/stones", "props/trees", "sky/atmosphere", "sky/cloud_cover", "sky/cloud_layer",
    "sky/clouds", "sky/cumulus", "sky/sky", "terrain/ground", "terrain/patch", "terrain/pixel",
    "terrain/relief", "terrain/shadow", "terrain/tile", "water/current", "water/ice",
    "water/mirror", "water/shore", "water/water", "water/wetland"
];

impl Features {
    pub fn source(self) -> String {
        self.joined(SHADERS.iter().map(|(_, text)| *text))
    }

    pub(super) fn joined<'a>(self, files: impl Iterator<Item = &'a str>) -> String {
        let mut source = "diagnostic(off, derivative_uniformity);\n".to_owned();
        source += depth_alias(self.quality);
        source += &declarations(self);
        source.extend(files.map(|text| imports_and_code(text).1));
        source
    }
}

/// A file's imports are one paragraph, which follows its opening comment.
pub(super) fn imports_and_code(text: &str) -> (&str, &str) {
    let imports = text.find("#import").map(|start| &text[start..]);
    imports.and_then(|imports| imports.split_once("\n\n")).unwrap_or(("", text))
}

/// Names the type of the depth texture `DepthTexture`. `textureLoad(depth, pixel, 0)` reads either.
pub(super) fn depth_alias(quality: Quality) -> &'static str {
    match quality.samples() {
        1 => "alias DepthTexture = texture_depth_2d;\n",
        _ => "alias DepthTexture = texture_depth_multisampled_2d;\n",
    }
}
