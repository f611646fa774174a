//! Files that are opened from the Finder. macOS tells the application's delegate, and passes no
//! argument; winit's delegate has no method for it, so one is added to its class.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;

use crossbeam_channel::Sender;
use objc2::runtime::{AnyClass, AnyObject, Imp, Sel};
use objc2::{class, ffi, msg_send, sel};

use crate::globe::background::Waker;

type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &AnyObject);

static LISTENER: OnceLock<(Sender<PathBuf>, Waker)> = OnceLock::new();

/// Call it on the main thread, once the event loop exists and before it runs.
pub(super) fn listen(files: Sender<PathBuf>, waker: Waker) {
    let _ = LISTENER.set((files, waker));
    // SAFETY: these are AppKit's own selectors, and the method has the types that "v@:@@" states.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        let Some(delegate) = delegate.as_ref() else { return };
        let class = std::ptr::from_ref::<AnyClass>(delegate.class()).cast_mut();
        let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
        ffi::class_addMethod(class, sel!(application:openURLs:), method, c"v@:@@".as_ptr());
        // AppKit notes what a delegate answers to when it is set.
        let () = msg_send![application, setDelegate: delegate];
    }
}

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &AnyObject) {
    // SAFETY: AppKit passes an array of file URLs, whose paths last until this returns.
    let path = unsafe {
        let url: *mut AnyObject = msg_send![urls, firstObject];
        let Some(url) = url.as_ref() else { return };
        let path: *const c_char = msg_send![url, fileSystemRepresentation];
        PathBuf::from(OsStr::from_bytes(CStr::from_ptr(path).to_bytes()))
    };
    if let Some((files, waker)) = LISTENER.get() {
        let _ = files.send(path);
        waker.wake();
    }
}
