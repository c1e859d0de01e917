//! The gate between an agent and the web.
//!
//! How a click becomes an order:
//!
//! 1. [`act`] prepares the click and has the policy rule on it. A control that says that it buys is held there.
//! 2. `perform` tells the gate that any other click has begun, and sends its input. `command` waits for the page.
//! 3. Chromium pauses each request that follows, and [`request`] has the policy's state machine decide on it.
//! 4. `held_act` and `held_request` are the two things that can wait for a person. After an approval, each checks that
//!    nothing has changed, lets the order go, and finishes the command that was held.

mod act;
mod api;
mod case;
mod command;
mod examine;
mod held_act;
mod held_page;
mod held_request;
mod mocks;
mod outgoing;
mod perform;
mod person;
mod request;
mod site_tool;
mod source;

pub use self::act::{act, confirm_fields, finish_early};
pub use self::api::{ApiRequest, send_api_request};
pub use self::command::navigate;
pub use self::examine::{Depth, examine};
pub use self::mocks::{apply_mocks, check_may_mock};
pub use self::person::{person_input, while_typing};
pub use self::request::{dialog, request, socket};
