//! The coordinator of recordhunt: plans hunts, leases tasks, referees and stores results.
//!
//! The `scheduler` decides everything, and touches nothing. The `engine` runs it on one thread against the store and
//! the folder. Around the engine, `grpc` serves workers and admins, and [`View`] serves the dashboard.
//!
//! This crate is part of the `recordhunt` binary. Its Rust items are not yet offered to other programs.

mod admin;
mod dashboard;
mod engine;
mod error;
mod folder;
mod grpc;
mod judge;
mod network;
mod outside;
mod request;
mod running;
mod scheduler;
mod secrets;
mod status;
mod view;

pub use admin::{Admin, Champion, Imported};
pub use dashboard::names_this_machine;
pub use engine::Event;
pub use error::{Error, ErrorKind};
pub use folder::{ADMIN_JOIN, BEST_FILE, DATABASE, WORKER_JOIN};
pub use network::raise_open_file_limit;
pub use outside::Outside;
pub use request::{HuntRequest, Target};
pub use running::{Coordinator, Options};
pub use scheduler::{Standing, Steer};
pub use status::*;
pub use view::View;

const VERSION: &str = env!("CARGO_PKG_VERSION");
