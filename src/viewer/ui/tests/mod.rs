//! The panels, used as a user would: by their labels, over a real [`Globe`](super::super::Globe).

mod jobs;
mod keeping;
mod looking;
mod own_places;
mod sculpting;
mod user;
