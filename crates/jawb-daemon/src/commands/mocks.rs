//! `mock add`, `mock list` and `mock clear`.

use jawb_protocol::commands::{MockAdd, MockClear, MockList, Mocks};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Class, Code, Error, Reason, Result, Summary, hint, limit};

use crate::call::Call;
use crate::confirm::{Question, confirm};
use crate::handler::Handler;
use crate::names::without_credentials;
use crate::{gate, rules};

const MOST_MOCKS: usize = 50;
const LONGEST_DELAY_MS: u64 = 120_000;

impl Handler for MockAdd {
    async fn run(self, call: &Call) -> Result<Mocks> {
        check(&self)?;
        let tab = call.tab().await?;
        let earlier = tab.list_mocks().mocks;
        if earlier.len() >= MOST_MOCKS && earlier.iter().all(|mock| mock.glob != self.glob) {
            return Err(Error::new(Code::Limit, "a tab has 50 mocks at most", hint![run("mock clear"), "."]));
        }
        call.caller.owner.check_url(&tab.url())?;
        gate::check_may_mock(&call.daemon, &tab).await?;
        rules::pass(call, &[Class::Script], Some(&tab.url()), None)?;
        let question = Question {
            digest: &tab.url(),
            class: Class::Script,
            reason: Reason::Script,
            summary: &Summary {
                action: "mock add".into(),
                url: Some(without_credentials(&tab.url())),
                input: Some(cut(&line(&self.glob), 200)),
                ..Summary::default()
            },
            consequence: "could run a script with all of the page's powers, and has not been added",
        };
        confirm(call, question)?;
        tab.add_mock(self).await?;
        Ok(tab.list_mocks())
    }
}

fn check(mock: &MockAdd) -> Result<()> {
    let answers = mock.status.is_some() || mock.body.is_some();
    let is_header = |text: &str| text.len() <= 200 && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let what_it_does = || {
        hint!["Give ", flag("status N"), ", ", flag("body TEXT"), ", ", flag("delay-ms N"), " or ", flag("abort"), "."]
    };
    let (code, message, hint) = if mock.glob.trim().is_empty() || mock.glob.len() > 2000 {
        (Code::Usage, "a glob has 1 to 2,000 characters", hint!["Give one such as /api/*."])
    } else if !answers && !mock.abort && mock.delay_ms.is_none() {
        (Code::Usage, "the mock would change nothing", what_it_does())
    } else if answers && mock.abort {
        (Code::Usage, "a request that is aborted has no status or body", hint!["Give one or the other."])
    } else if mock.status.is_some_and(|status| !(200..=599).contains(&status)) {
        (Code::Usage, "a status is from 200 to 599", hint!["Give one such as 500."])
    } else if !mock.content_type.as_deref().is_none_or(is_header) {
        (Code::Usage, "that is no media type", hint!["Give one such as application/json."])
    } else if mock.delay_ms.is_some_and(|delay| delay > LONGEST_DELAY_MS) {
        (Code::Limit, "a delay is 120,000 ms at most", hint!["Give a shorter one."])
    } else if mock.body.as_ref().is_some_and(|body| body.len() > limit::VALUE_BYTES) {
        (Code::Limit, "a mock's body has 1 MB at most", hint!["Give a shorter one."])
    } else {
        return Ok(());
    };
    Err(Error::new(code, message, hint))
}

impl Handler for MockList {
    async fn run(self, call: &Call) -> Result<Mocks> {
        Ok(call.tab_without_waiting()?.list_mocks())
    }
}

impl Handler for MockClear {
    async fn run(self, call: &Call) -> Result<Mocks> {
        let tab = call.tab().await?;
        tab.clear_mocks().await?;
        Ok(tab.list_mocks())
    }
}
