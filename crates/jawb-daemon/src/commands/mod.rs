//! One handler for each command, in the file of the same name as its type's in `jawb-protocol`.

mod act;
mod config;
mod daemon;
mod device;
mod files;
mod logs;
mod look;
mod tabs;
mod tools;
