//! Mends how bevy_egui passes on the modifier keys and the clipboard.

use std::collections::VecDeque;

use bevy::ecs::message::MessageCursor;
use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            one_chord_a_frame.before(InputSystems).before(EguiPreUpdateSet::ProcessInput),
            (drop_repeated_modifiers, mark_pastes)
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        ),
    );
}

/// A frame's keys all get the modifiers that it ends with, so a Ctrl+S that is over within one slow
/// frame would type an S. This holds each change of modifier back until the keys before it are done.
fn one_chord_a_frame(
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
) {
    waiting.extend(cursor.read(&keys).cloned());
    keys.clear();
    let is_modifier = |input: &KeyboardInput| {
        matches!(input.logical_key, Key::Control | Key::Shift | Key::Alt | Key::Super | Key::Meta)
    };
    let mut has_press = false;
    while let Some(input) = waiting.pop_front_if(|input| !(has_press && is_modifier(input))) {
        has_press |= input.state.is_pressed() && !is_modifier(&input);
        keys.write(input);
    }
    cursor.clear(&keys);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

/// The modifiers are reported in every frame, which egui takes as a reason to draw another.
fn drop_repeated_modifiers(mut inputs: Query<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    for mut input in &mut inputs {
        input.events.retain(|event| match event {
            egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *last, *now) != *now,
            _ => true,
        });
    }
}

/// The clipboard's text comes as if it were typed, just after the key that pastes it.
fn mark_pastes(mut inputs: Query<&mut EguiInput>) {
    for mut input in &mut inputs {
        let mut follows_key = false;
        for event in &mut input.events {
            if let (true, egui::Event::Text(text)) = (follows_key, &mut *event) {
                *event = egui::Event::Paste(std::mem::take(text));
            }
            follows_key = matches!(
                event,
                egui::Event::Key { key: egui::Key::V, pressed: true, modifiers, .. } if modifiers.command
            );
        }
    }
}
