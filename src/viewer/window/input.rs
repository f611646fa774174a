//! Hands the pointer and the keys to the camera's controls, unless the panels have them.

use std::collections::HashMap;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use glam::DVec2;

use super::GlobeState;
use crate::viewer::camera::{DragButton, PointerInput, Steering};

/// The logarithm of how much nearer one notch of a wheel, and one pixel of a trackpad, goes.
const ZOOM_A_LINE: f64 = 0.28;
const ZOOM_A_PIXEL: f64 = 0.005;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (point, steer).chain());
}

/// Takes events in their order, so that a quick drag survives a slow frame.
fn point(
    mut events: MessageReader<WindowEvent>,
    mut globe: ResMut<GlobeState>,
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    time: Res<Time<Real>>,
    mut pointer: Local<DVec2>,
) {
    let now_s = time.elapsed_secs_f64();
    let turning = keys.any_pressed([KeyCode::ControlLeft, KeyCode::ControlRight]);
    for event in events.read() {
        let free = !globe.screen.ui_has_pointer && globe.screen.contains(*pointer);
        let input = match event {
            WindowEvent::CursorMoved(moved) => {
                let scale = f64::from(window.scale_factor()) / globe.screen.pixels_per_point;
                *pointer = moved.position.as_dvec2() * scale;
                PointerInput::Moved(*pointer)
            }
            WindowEvent::MouseButtonInput(press) if press.state == ButtonState::Released => {
                if press.button == MouseButton::Left {
                    globe.release_tool();
                }
                PointerInput::Released
            }
            WindowEvent::MouseButtonInput(press) if free => match press.button {
                MouseButton::Left if !turning && globe.press_tool() => continue,
                MouseButton::Middle if globe.tool_takes_drags => {
                    PointerInput::Pressed(DragButton::Grab)
                }
                MouseButton::Left if !turning => PointerInput::Pressed(DragButton::Grab),
                MouseButton::Left | MouseButton::Right | MouseButton::Middle => {
                    PointerInput::Pressed(DragButton::Turn)
                }
                _ => continue,
            },
            WindowEvent::MouseWheel(wheel) if free => PointerInput::Zoomed(match wheel.unit {
                MouseScrollUnit::Line => f64::from(wheel.y) * ZOOM_A_LINE,
                MouseScrollUnit::Pixel => f64::from(wheel.y) * ZOOM_A_PIXEL,
            }),
            WindowEvent::PinchGesture(pinch) if free => {
                PointerInput::Zoomed(2.0 * f64::from(pinch.0))
            }
            _ => continue,
        };
        globe.handle(input, now_s);
    }
}

/// Letters are read by their place on the keyboard, and the zoom keys by what is printed on them.
pub(super) fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut presses: MessageReader<KeyboardInput>,
    mut globe: ResMut<GlobeState>,
    mut zoom_keys: Local<HashMap<KeyCode, f64>>,
) {
    use KeyCode::*;
    for press in presses.read().filter(|press| press.state.is_pressed()) {
        zoom_keys.insert(press.key_code, zoom_of(&press.logical_key));
    }
    let shortcut = keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight, AltLeft]);
    if globe.screen.ui_has_keys || shortcut {
        globe.controls.steering = Steering::default();
        return;
    }
    // A tap may begin and end within one frame.
    let down = |codes: &[KeyCode]| codes.iter().any(|&c| keys.pressed(c) || keys.just_pressed(c));
    let axis = |less: &[KeyCode], more: &[KeyCode]| f64::from(down(more)) - f64::from(down(less));
    let arrows = DVec2::new(
        axis(&[ArrowLeft, KeyA], &[ArrowRight, KeyD]),
        axis(&[ArrowDown, KeyS], &[ArrowUp, KeyW]),
    );
    let turn = DVec2::new(axis(&[KeyQ], &[KeyE]), axis(&[KeyF], &[KeyR]));
    let (pan, turn) =
        if down(&[ShiftLeft, ShiftRight]) { (DVec2::ZERO, turn + arrows) } else { (arrows, turn) };
    let held = zoom_keys.iter().filter(|&(&code, _)| down(&[code]));
    let zoom_in = held.map(|(_, zoom)| zoom).sum::<f64>().clamp(-1.0, 1.0);
    globe.controls.steering = Steering { pan, turn, zoom_in };
    if keys.just_pressed(KeyN) {
        globe.camera.reset_north();
    }
}

fn zoom_of(key: &Key) -> f64 {
    match key {
        Key::PageUp => 1.0,
        Key::PageDown => -1.0,
        Key::Character(sign) if ["+", "="].contains(&sign.as_str()) => 1.0,
        Key::Character(sign) if ["-", "_"].contains(&sign.as_str()) => -1.0,
        _ => 0.0,
    }
}
