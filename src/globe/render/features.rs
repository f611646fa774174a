//! What the shaders are specialised for.

use terrella_places::Layer;

use crate::globe::ViewState;
use crate::globe::display::{Display, Quality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub layer: Layer,
    pub quality: Quality,
    pub clouds: bool,
    /// Whether a fused pass may leave out the clouds between the eye and the ground. A software
    /// adapter runs both sides of every branch.
    pub under_clouds: bool,
    /// Whether any of the natural colours show.
    pub relief: bool,
    /// Whether one pass draws the whole picture, with no texture of light between. A data layer has
    /// no light to keep, and a software adapter pays dearly for each pass.
    pub fused: bool,
    /// Whether things may stand on the ground. The lowest quality pays for that only when it is near.
    pub near: bool,
    pub townscape: bool,
    pub overlays: ShaderOverlays,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShaderOverlays {
    pub rivers: bool,
    pub contours: bool,
    pub graticule: bool,
    pub drape: bool,
    pub debug: bool,
}

impl Features {
    pub fn of(view: &ViewState) -> Self {
        let mut features = Self::new(&view.display, view.quality);
        features.overlays.drape |= view.has_tracing;
        features
    }

    pub fn new(display: &Display, quality: Quality) -> Self {
        let Display { layer, rivers, contours, graticule, debug, .. } = *display;
        let rivers = rivers || matches!(layer, Layer::Rivers | Layer::Water);
        let relief = layer == Layer::Relief || display.layer_opacity < 1.0;
        Self {
            layer,
            quality,
            clouds: layer == Layer::Relief && display.clouds > 0.0,
            under_clouds: false,
            relief,
            fused: quality == Quality::Low || !relief,
            near: quality > Quality::Low,
            townscape: display.has_townscape(),
            overlays: ShaderOverlays {
                rivers,
                contours,
                graticule,
                drape: display.has_drape(),
                debug,
            },
        }
    }

    /// Whether a data layer or any lines are drawn.
    pub fn has_overlays(self) -> bool {
        self.layer != Layer::Relief || self.overlays != ShaderOverlays::default()
    }

    /// For pipelines that outlast a change of layer or overlay.
    pub fn without_overlays(self) -> Self {
        Self { layer: Layer::Relief, relief: true, overlays: ShaderOverlays::default(), ..self }
    }

    /// For pipelines that do not colour the ground, and so outlast more still.
    pub fn plainest(self) -> Self {
        Self { near: true, under_clouds: false, townscape: false, ..self.without_overlays() }
    }

    pub fn has_props(self) -> bool {
        self.near && self.layer == Layer::Relief
    }

    pub fn for_scattering(self) -> Option<Self> {
        self.has_props().then(|| self.without_overlays())
    }

    /// Whether the ground looks beyond its own tile, for shores and for the hills that shade it.
    pub fn has_pages(self) -> bool {
        self.relief && self.quality > Quality::Low
    }
}
