//! The console that Windows opens for a double-click. The program is a console one, so that a shell
//! waits for its commands.

use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::w;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// A console that a shell shares is the user's, and stays.
pub(super) fn close_if_own() {
    let mut processes = [0; 2];
    // SAFETY: the list is as long as is said, and no thread is writing to the console.
    let is_closed =
        unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 };
    IS_CLOSED.store(is_closed, Ordering::Relaxed);
}

/// Shows an error that has no console to go to.
pub(super) fn alert_if_closed(message: &str) {
    if IS_CLOSED.load(Ordering::Relaxed) {
        let text: Vec<u16> = message.encode_utf16().chain([0]).collect();
        // SAFETY: both strings end in a zero, and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), w!("Terrella"), MB_ICONERROR) };
    }
}
