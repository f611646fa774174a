//! What a key or a menu can ask for.

use bevy_egui::egui::{Key, Modifiers};

use crate::viewer::ui::inspect::Tool;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    Export,
    Screenshot,
    Photo,
    FreeCamera,
    Quit,
    Undo,
    Redo,
    GoTo,
    Sidebar,
    FlatMap,
    Play,
    Use(Tool),
    PutAway,
    Help,
}

/// A key with more modifiers comes before the same key with fewer.
pub(super) const KEYS: [(Command, Modifiers, Key); 20] = [
    (Command::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    (Command::Redo, Modifiers::COMMAND, Key::Y),
    (Command::Undo, Modifiers::COMMAND, Key::Z),
    (Command::Open, Modifiers::COMMAND, Key::O),
    (Command::SaveAs, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S),
    (Command::Save, Modifiers::COMMAND, Key::S),
    (Command::Export, Modifiers::COMMAND, Key::E),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::GoTo, Modifiers::COMMAND, Key::G),
    (Command::Sidebar, Modifiers::COMMAND, Key::B),
    (Command::Screenshot, Modifiers::NONE, Key::F12),
    (Command::Help, Modifiers::NONE, Key::F1),
    (Command::FlatMap, Modifiers::NONE, Key::M),
    (Command::Photo, Modifiers::NONE, Key::P),
    (Command::FreeCamera, Modifiers::NONE, Key::G),
    (Command::Play, Modifiers::NONE, Key::Space),
    (Command::Use(Tool::Inspect), Modifiers::NONE, Key::Num1),
    (Command::Use(Tool::Measure), Modifiers::NONE, Key::Num2),
    (Command::Use(Tool::Mark), Modifiers::NONE, Key::Num3),
    (Command::PutAway, Modifiers::NONE, Key::Escape),
];
