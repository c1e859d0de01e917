//! The handlers, in files named for what their commands are about.

mod access;
mod act;
mod api_tools;
mod config;
mod daemon;
mod desk;
mod device;
mod extensions;
mod files;
mod grants;
mod holds;
mod install;
mod keys;
mod logs;
mod look;
mod profiles;
mod purchases;
mod runs;
mod secrets;
mod storage;
mod tabs;
mod tool_lookup;
mod tools;
mod trust;
