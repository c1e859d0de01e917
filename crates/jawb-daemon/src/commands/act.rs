//! The acts. Each only says what it is; the gate does the rest.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::{Act, Action, Destination, Gesture};
use jawb_protocol::commands::{
    Acted, Check, Click, Dblclick, Drag, Eval, File, Fill, Hover, Paste, Press, Rightclick, Scroll, Select, Submit,
    ToolCall, Type, Uncheck, Upload,
};
use jawb_protocol::{Code, Diff, Error, Result, Target, Warning, hint, limit};

use super::site_tools::find_site_tool;
use crate::call::Call;
use crate::gate;
use crate::handler::Handler;
use crate::names::secret_name;
use crate::state::holds::HoldResult;
use crate::state::keys::outside_scope;
use crate::state::owner::Owner;

/// Implements `Handler` for each command, by building an `Act` for `gate::act`. `gate/mod.rs` describes the path from there.
macro_rules! acts {
    ($($command:ident { $($field:ident),* } => $action:expr $(, $option:ident)?;)*) => {$(
        impl Handler for $command {
            async fn run(self, call: &Call) -> Result<Acted> {
                let Self { target, dialog, dialog_text, $($field),* } = self;
                let act = Act { $($option,)? ..Act::new($action, target.into(), dialog, dialog_text) };
                run(call, act).await
            }

            fn from_hold(result: HoldResult) -> Option<Acted> {
                result.into_acted()
            }
        }
    )*};
}

acts! {
    Click { modifiers } => Action::Pointer(Gesture::Click), modifiers;
    Dblclick { modifiers } => Action::Pointer(Gesture::DoubleClick), modifiers;
    Rightclick { modifiers } => Action::Pointer(Gesture::RightClick), modifiers;
    Drag { to, by } => Action::Drag(destination(to, by)?);
    Hover {} => Action::Pointer(Gesture::Hover);
    Submit {} => Action::Submit;
    Check {} => Action::Check(true);
    Uncheck {} => Action::Check(false);
    Type { text } => Action::Type(text);
    Paste { text } => Action::Paste(text);
    Select { options } => Action::Select(options);
    Upload { files } => Action::Upload(files.into_iter().map(with_media_type).collect());
    Scroll { direction } => Action::Scroll(direction);
}

fn destination(to: Target, by: Option<[i32; 2]>) -> Result<Destination> {
    let usage = |message| {
        let hint = hint!["Give an element, ", flag("to X,Y"), " or ", flag("by DX,DY"), "."];
        Err(Error::new(Code::Usage, message, hint))
    };
    match (to != Target::default(), by) {
        (true, None) => to.selector().map(drop).map(|()| Destination::To(to)),
        (false, Some([0, 0])) => usage("a drag by 0,0 moves nothing"),
        (false, Some(distance)) => Ok(Destination::By(distance)),
        (false, None) => usage("the drag has no destination"),
        (true, Some(_)) => usage("the drag's destination was given in more than one way"),
    }
}

impl Handler for Press {
    fn from_hold(result: HoldResult) -> Option<Acted> {
        result.into_acted()
    }

    async fn run(self, call: &Call) -> Result<Acted> {
        let Self { key, target, times, dialog, dialog_text } = self;
        let act = Act::new(Action::Press(key), target, dialog, dialog_text);
        match times.unwrap_or(1) {
            0 => Err(Error::new(Code::Usage, "a key cannot be pressed 0 times", "Give a number from 1 to 100.")),
            1 => run(call, act).await,
            times @ 2..=limit::PRESSES => press_repeatedly(call, act, times).await,
            _ => Err(Error::new(Code::Limit, "one command presses a key 100 times at most", "Press it in several.")),
        }
    }
}

impl Handler for Eval {
    fn from_hold(result: HoldResult) -> Option<Acted> {
        result.into_acted()
    }

    async fn run(self, call: &Call) -> Result<Acted> {
        let Self { script, dialog, dialog_text } = self;
        run(call, Act::new(Action::Eval(script), None, dialog, dialog_text)).await
    }
}

impl Handler for ToolCall {
    fn from_hold(result: HoldResult) -> Option<Acted> {
        result.into_acted()
    }

    async fn run(self, call: &Call) -> Result<Acted> {
        let Self { name, input, dialog, dialog_text } = self;
        let action = match find_site_tool(call, &name, &input)? {
            Some(tool) => Action::SiteTool(tool.into()),
            None => Action::Tool(name.strip_prefix("page:").unwrap_or(&name).into(), input),
        };
        run(call, Act::new(action, None, dialog, dialog_text)).await
    }
}

impl Handler for Fill {
    fn from_hold(result: HoldResult) -> Option<Acted> {
        result.into_acted()
    }

    async fn run(self, call: &Call) -> Result<Acted> {
        let Self { target, value, secret_ref, fields, dialog, dialog_text } = self;
        let act = |target, action| Act::new(action, Some(target), dialog, dialog_text.clone());
        match (target, value, secret_ref, fields.len()) {
            (Some(target), Some(value), None, 0) => run(call, act(target, Action::Fill(value))).await,
            (Some(target), None, Some(name), 0) => {
                let name = secret_name(&name)?;
                match &call.caller.owner {
                    Owner::Agent(_) => {}
                    Owner::Key(..) => return Err(outside_scope("fill the vault's secrets")),
                    Owner::Run(run) => run.use_secret(&name, &call.daemon.keys)?,
                }
                let secret = call.store().await?.secret(&name)?;
                run(call, act(target, Action::FillSecret(secret.value, secret.origins))).await
            }
            (None, None, None, count @ 1..=limit::STEPS) => {
                let acts = fields.into_iter().zip(1..).map(|(field, nth)| Act {
                    more: nth < count,
                    commit: true,
                    ..act(field.target, Action::Fill(field.value))
                });
                fill_each(call, acts.collect()).await
            }
            (None, None, None, 1..) => {
                Err(Error::new(Code::Limit, "a fill takes 1,000 fields at most", "Fill fewer at a time."))
            }
            _ => Err(Error::new(
                Code::Usage,
                "a fill takes a target and one value or secret, or else fields",
                hint![
                    "Give TARGET VALUE, TARGET ",
                    flag("secret-ref vault:NAME"),
                    ", or ",
                    flag("field ID=VALUE"),
                    " for each."
                ],
            )),
        }
    }
}

async fn run(call: &Call, act: Act) -> Result<Acted> {
    check(&act)?;
    let turn = call.tab().await?;
    if call.caller.is_person && call.daemon.desk.is_taken(&turn) {
        let action = act.action.clone();
        return gate::while_typing(call, &turn, action, Box::pin(gate::act(call, &turn.tab, act))).await;
    }
    gate::act(call, &turn.tab, act).await
}

/// Fills fields in order, each by its own decision, and gives one diff.
async fn fill_each(call: &Call, acts: Vec<Act>) -> Result<Acted> {
    acts.iter().try_for_each(check)?;
    let turn = call.tab().await?;
    gate::confirm_fields(call, &turn, acts.iter().flat_map(|act| &act.target)).await?;
    let mut last = turn.acted(Diff::default());
    let mut filled = Vec::new();
    for (done, act) in acts.into_iter().enumerate() {
        last = gate::act(call, &turn.tab, act).await.map_err(|error| {
            let before = if done > 0 { format!(", after {done} were filled") } else { String::new() };
            Error { message: format!("at field {}{before}: {}", done + 1, error.message), ..error }
                .with(|details| details.step = Some(done + 1))
        })?;
        filled.extend(last.target.take());
    }
    for field in filled {
        last.fields.push(turn.reread(field, &call.job).await);
    }
    Ok(Acted { value: None, confirmed_via: call.record.confirmed_via(), ..last })
}

/// Presses a key several times, and gives one diff. Each press is an act of its own, so no approval covers two.
async fn press_repeatedly(call: &Call, mut act: Act, times: usize) -> Result<Acted> {
    check(&act)?;
    let turn = call.tab().await?;
    let document = turn.document();
    let mut last = turn.acted(Diff::default());
    for done in 0..times {
        if done > 0 && turn.document() != document {
            call.job.warn(Warning::truncated(format!("the page was left after {done} of {times} presses")));
            return gate::finish_early(call, &turn.tab).await;
        }
        act.more = done + 1 < times;
        last = gate::act(call, &turn.tab, act.clone()).await.map_err(|error| {
            Error { message: format!("at press {} of {times}: {}", done + 1, error.message), ..error }
                .with(|details| details.step = Some(done + 1))
        })?;
        // The target only says where the focus begins. A key such as Tab or ArrowDown moves it on.
        act.target = None;
    }
    Ok(last)
}

fn check(act: &Act) -> Result<()> {
    act.target.iter().try_for_each(|target| target.selector().map(drop))?;
    match &act.action {
        Action::Fill(value) | Action::Paste(value) | Action::Eval(value) if value.len() > limit::VALUE_BYTES => {
            Err(Error::new(Code::Limit, "the value or script is larger than 1 MB", "Give a shorter one."))
        }
        Action::Type(text) if text.chars().count() > limit::TYPED_CHARS => {
            let message = format!("`type` sends {} characters at most", limit::TYPED_CHARS);
            Err(Error::new(Code::Limit, message, hint!["Use ", command("fill"), " for a long text."]))
        }
        Action::Type(text) if text.is_empty() => {
            Err(Error::new(Code::Usage, "there is nothing to type", "To clear a field, fill it with \"\"."))
        }
        Action::Paste(text) if text.is_empty() => {
            Err(Error::new(Code::Usage, "there is nothing to paste", "To clear a field, fill it with \"\"."))
        }
        Action::Select(options) if options.is_empty() => {
            Err(Error::new(Code::Usage, "no option was given", "Give an option's label."))
        }
        Action::Upload(files) => check_files(files),
        _ => Ok(()),
    }
}

pub fn check_files(files: &[File]) -> Result<()> {
    let bytes: usize = files.iter().map(|file| file.data.len() / 4 * 3).sum();
    if bytes > limit::FILE_BYTES + 2 * files.len() {
        return Err(Error::new(Code::Limit, "the files are larger than 100 MB", "Upload less at a time."));
    }
    if files.is_empty() || !files.iter().all(|file| BASE64_STANDARD.decode(&file.data).is_ok()) {
        let message = "an upload needs files, each with its bytes in base64";
        return Err(Error::new(Code::Usage, message, "Give at least one file."));
    }
    Ok(())
}

/// A browser tells a file's type by its name, and sites rely on that.
fn with_media_type(mut file: File) -> File {
    if file.media.is_empty() {
        file.media = mime_guess::from_path(&file.name).first_raw().unwrap_or_default().into();
    }
    file
}
