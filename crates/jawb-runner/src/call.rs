//! Calls a tool: finds its kind, begins its run, hands that to its runner, and ends it.

use std::time::Duration;

use jawb_extensions::component::{GrantsNothing, Guest};
use jawb_extensions::{SharedRunner, builtin};
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Extension, Run, RunEnd, RunStart};
use jawb_sdk::protocol::{Backing, Code, Envelope, Error, Options, Reason, Result, RunId, Warning, hint};
use serde_json::Value;

use crate::session::Session;
use crate::{
    COMMAND, Canceler, Ending, Host, Ran, api, code, component, hub_output, read_contents, read_package, screens, uat,
    workflow,
};

/// Before a third party's tool runs, an index is fetched again if it is this old.
const INDEX_AGE: Duration = Duration::from_secs(3600);

/// `ran`; or if no extension has answered to the name, as `Err` the answer of the page's own tool.
pub fn or_page_tool<T>(
    ran: Envelope<Ran>,
    page: impl FnOnce() -> Envelope<T>,
) -> Result<Envelope<Ran>, Box<Envelope<T>>> {
    let is = |error: &Option<Error>, reason| error.as_ref().is_some_and(|error| error.has_reason(reason));
    if !is(&ran.error, Reason::UnknownTool) && !is(&ran.error, Reason::NotInstalled) {
        return Ok(ran);
    }
    let own = page();
    let knows_better =
        is(&own.error, Reason::NoTab) || (is(&own.error, Reason::UnknownTool) && is(&ran.error, Reason::NotInstalled));
    if knows_better { Ok(ran) } else { Err(Box::new(own)) }
}

/// Runs a tool to its end. A run that fails has both an error and whatever output it came to.
pub fn call(
    client: &Client,
    options: &Options,
    start: RunStart,
    host: &dyn Host,
    canceler: &Canceler,
) -> Envelope<Ran> {
    let owners = api::owners(client, &start.tool);
    let is_third_party = owners.iter().any(|own| own.is_third_party());
    let mut warnings = if is_third_party { jawb_hub::refresh(client, Some(INDEX_AGE)) } else { Vec::new() };
    // Compiling must not use up the time of the run.
    if let [owner] = owners.as_slice()
        && let Some(guest) = Guest::of(owner, client.data_dir()).filter(|_| owner.enabled)
        && let Err(error) = guest.compile(&mut GrantsNothing(|| canceler.check()))
    {
        return Envelope { warnings, ..Envelope::new(COMMAND, Err(error)) };
    }
    let mut envelope = match api::is_api(&owners) {
        true => api::call(client, options, start, host),
        false => run(client, options, start, host, canceler),
    };
    envelope.warnings.append(&mut warnings);
    envelope
}

fn run(client: &Client, options: &Options, start: RunStart, host: &dyn Host, canceler: &Canceler) -> Envelope<Ran> {
    let mut started =
        client.call(&start, &Options { await_confirm: options.await_confirm.clone(), ..Options::default() });
    while let Some(Options { await_confirm, .. }) = started.error.as_ref().and_then(|error| host.confirm(error)) {
        started = client.call(&start, &Options { await_confirm, ..Options::default() });
    }
    let mut warnings = started.warnings.clone();
    let (run, broken) = match started.into_result() {
        Ok(run) => (run, None),
        // A key cannot list the tools until a person has approved its first use.
        Err(error) if error.has_reason(Reason::ApiTool) => {
            return api::call(client, &Options { await_confirm: None, ..options.clone() }, start, host);
        }
        Err(error) => match without_daemon(start).filter(|_| error.code.exit_code() == 3) {
            Some(run) => (run, Some(error)),
            None => return Envelope { warnings, ..Envelope::new(COMMAND, Err(error)) },
        },
    };
    let about = &run.extension.about;
    if about.trust == Backing::Dev && run.extension.runtime.is_none() && has_changed(&run.extension) {
        let message = hint![
            text("this is {} as it was loaded, and its folder has changed; ", about.id),
            run("extension update {}", about.id)
        ];
        warnings.push(Warning::not_updated(message));
    }
    canceler.run.get_or_init(|| run.id.clone());
    let mut session = Session::new(client, options, &run, host, canceler, broken);
    let shared = SharedRunner::of(&run.tool.name, &run.tool.runner);
    let mut ending = match shared {
        Some(SharedRunner::ValidateScenario) => uat::validate(&mut session),
        Some(SharedRunner::RunScenario) => uat::run(&mut session),
        Some(SharedRunner::CaptureScreens) => screens::capture(&mut session),
        None if run.extension.runtime.is_some() => code::run(&mut session),
        None => match Guest::of(&run.extension, client.data_dir()) {
            Some(guest) => component::run(&mut session, &guest),
            None => workflow::run(&mut session),
        },
    };
    if let (Ok(Ending(output, ..)), true) = (&mut ending, shared.is_some() && about.trust != Backing::Builtin) {
        hub_output::adapt(output);
    }
    let (output, keep_held) = match &ending {
        Ok(Ending(output, _, None)) => (Some(output.clone()).filter(|_| run.tool.runner != "builtin"), false),
        Ok(Ending(_, _, Some(error))) => (None, error.code == Code::ConfirmationRequired),
        Err(_) => (None, false),
    };
    let ended = client.clone().attached().run(&RunEnd {
        run: run.id.clone(),
        canceled: canceler.is_canceled(),
        keep_held: keep_held || session.has_hold,
        output,
    });
    warnings.append(&mut session.warnings);
    let envelope = match ending {
        Ok(Ending(output, text, error)) => {
            let misfit = ended.err().filter(|error| error.has_reason(Reason::InvalidOutput));
            // A caller that counts on the schema gets nothing that breaks it.
            let (output, text) = if misfit.is_some() { (Value::Null, String::new()) } else { (output, text) };
            let error = error.or(misfit);
            let ran = Ran { tool: run.tool.name.clone(), run_id: Some(run.id.clone()), output, text };
            Envelope { ok: error.is_none(), error, ..Envelope::new(COMMAND, Ok(ran)) }
        }
        Err(error) => Envelope::new(COMMAND, Err(error)),
    };
    Envelope { warnings, ..envelope.untrusted() }
}

/// Whether the folder that `extension` was loaded from is different now.
fn has_changed(extension: &Extension) -> bool {
    let digest = if extension.has_code_files() {
        read_contents(&extension.about).map(|contents| contents.digest())
    } else {
        read_package(extension.about.source.as_ref()).map(|package| package.extension.digest)
    };
    !digest.is_ok_and(|digest| digest == extension.digest)
}

/// A run of a built-in that can take no step. Its report takes the place of an older one, which might be a pass.
fn without_daemon(RunStart { tool, input }: RunStart) -> Option<Run> {
    let extension = builtin::with_tool(&tool).filter(|_| tool.contains('.'))?.extension.clone();
    let tool = extension.tools.iter().find(|own| jawb_extensions::is_called(&own.name, &tool))?.clone();
    Some(Run { id: RunId::random(), extension, tool, input, steps: Vec::new() })
}
