//! The options that several commands share.

mod hunt;
mod place;
mod process;
pub(crate) mod values;

pub(crate) use hunt::{HuntOptions, Wish, load_all, outside};
pub(crate) use place::{HuntPlace, Place, pick};
pub(crate) use process::{Listening, Searching, host_name};
