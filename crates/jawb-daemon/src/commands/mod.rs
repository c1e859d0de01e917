//! One handler for each command, in files named as their types' are in `jawb-protocol`.

mod act;
mod config;
mod daemon;
mod device;
mod files;
mod holds;
mod logs;
mod look;
mod profiles;
mod secrets;
mod storage;
mod tabs;
mod tools;
