//! The system's own file dialog.

use std::path::PathBuf;

use bevy::window::RawHandleWrapper;

use crate::globe::background::{Task, Waker};

pub(super) struct FileRequest {
    pub title: &'static str,
    pub kinds: String,
    pub extensions: Vec<String>,
    pub folder: Option<PathBuf>,
    /// The name that is offered for a file to write; none for a file to read.
    pub name: Option<String>,
}

pub struct SystemDialog {
    /// It has the window for its parent.
    blank: rfd::FileDialog,
    waker: Waker,
}

impl SystemDialog {
    /// None on a Linux desktop that has no dialog to lend.
    pub fn over(window: &RawHandleWrapper, waker: &Waker) -> Option<Self> {
        // SAFETY: the handle is only copied here, and the window outlasts its dialogs.
        let parent = unsafe { window.get_handle() };
        is_offered().then(|| Self {
            blank: rfd::FileDialog::new().set_parent(&parent),
            waker: waker.clone(),
        })
    }

    /// On a thread of its own, so that the window is still drawn.
    pub(super) fn ask(&self, request: &FileRequest) -> Task<Option<PathBuf>> {
        let mut dialog = self.blank.clone().set_title(request.title);
        // Linux's filters tell capitals from small letters.
        let capitals = request
            .extensions
            .iter()
            .filter(|_| cfg!(target_os = "linux"))
            .map(|extension| extension.to_uppercase());
        let extensions: Vec<String> = request.extensions.iter().cloned().chain(capitals).collect();
        dialog = dialog.add_filter(&request.kinds, &extensions);
        if let Some(folder) = &request.folder {
            dialog = dialog.set_directory(folder);
        }
        let name = request.name.clone();
        Task::start(&self.waker, move |_| {
            Ok(match name {
                Some(name) => dialog.set_file_name(name).save_file(),
                None => dialog.pick_file(),
            })
        })
    }
}

/// rfd asks a desktop's portal and then zenity, and reports a lack of both as if the user had cancelled.
#[expect(clippy::disallowed_methods, reason = "it looks for a desktop")]
fn is_offered() -> bool {
    use std::env::{split_paths, var_os};
    let holds = |folders: Option<std::ffi::OsString>, file: &str| {
        folders
            .is_some_and(|folders| split_paths(&folders).any(|folder| folder.join(file).exists()))
    };
    let data_folders = var_os("XDG_DATA_DIRS").or(Some("/usr/local/share:/usr/share".into()));
    let is_full_desktop = var_os("XDG_CURRENT_DESKTOP").is_some_and(|name| {
        ["GNOME", "KDE"].iter().any(|known| name.to_string_lossy().contains(known))
    });
    let has_portal = is_full_desktop
        && holds(data_folders, "dbus-1/services/org.freedesktop.portal.Desktop.service");
    cfg!(any(windows, target_os = "macos")) || has_portal || holds(var_os("PATH"), "zenity")
}
