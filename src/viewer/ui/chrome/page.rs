//! The sidebar's pages.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SidebarPage {
    World,
    Sculpt,
    Layers,
    Places,
    Past,
    Export,
}
