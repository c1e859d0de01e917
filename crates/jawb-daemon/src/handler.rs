//! What a command's handler must provide.

use jawb_browser::Tab;
use jawb_protocol::Result;
use jawb_protocol::access::Listed;

use crate::call::Call;
use crate::state::holds::HoldResult;

/// A command that the daemon can run. Who may send it is not the handler's business: that is in the command table.
pub trait Handler: Listed {
    /// Whether it leaves a step in the trace. Commands that clients poll do not.
    const TRACED: bool = true;

    fn run(self, call: &Call) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Whether it runs with `--await-confirm` too, and waits for its hold by itself.
    fn awaits_its_hold(&self) -> bool {
        false
    }

    /// Its result out of the result of a hold, if that is of the right type.
    fn from_hold(_: HoldResult) -> Option<Self::Output> {
        None
    }

    /// Its result without asking the page, for when a hold keeps the page from answering.
    fn from_memory(_: &Tab) -> Option<Self::Output> {
        None
    }
}
