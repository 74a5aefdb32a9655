//! Events and their targets, as the DOM standard has them for targets that are not in a tree.
//!
//! An object holds one Rust type. So all events hold an [`Event`] and all targets a [`Target`], and what a derived
//! interface adds is a box in their `extension`.

mod abort;
mod event;
mod target;

pub(crate) use abort::{ABORT_CONTROLLER, ABORT_SIGNAL, is_signal};
pub(crate) use event::{CUSTOM_EVENT, EVENT, Event, this_event_extension};
pub(crate) use target::{EVENT_TARGET, Target, TargetRef, dispatch, get_handler, set_handler, this_extension};
