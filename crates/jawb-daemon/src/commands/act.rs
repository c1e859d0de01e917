//! The acts. Each only says what it is; the gate does the rest.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::{Act, Action};
use jawb_protocol::commands::{
    Acted, Check, Click, Dblclick, Drag, Eval, Fill, Hover, Press, Scroll, Select, Submit, Type, Uncheck, Upload,
};
use jawb_protocol::{Class, Code, Error, Result, limit};

use crate::gate;
use crate::pipeline::{Call, Handler};

macro_rules! acts {
    ($($command:ident { $($field:ident),* } => $action:expr;)*) => {$(
        impl Handler for $command {
            const CLASS: Class = Class::Interact;

            async fn run(self, call: &Call) -> Result<Acted> {
                let Self { target, dialog, dialog_text, $($field),* } = self;
                let act = Act { action: $action, target: target.into(), dialog, dialog_text };
                check(&act)?;
                let turn = call.tab().await?;
                gate::act(call, &turn.tab, act).await
            }
        }
    )*};
}

acts! {
    Click {} => Action::Click;
    Dblclick {} => Action::DoubleClick;
    Drag { to } => Action::Drag(to);
    Hover {} => Action::Hover;
    Submit {} => Action::Submit;
    Check {} => Action::Check(true);
    Uncheck {} => Action::Check(false);
    Fill { value } => Action::Fill(value);
    Type { text } => Action::Type(text);
    Press { key } => Action::Press(key);
    Select { options } => Action::Select(options);
    Upload { files } => Action::Upload(files);
    Scroll { direction } => Action::Scroll(direction);
}

impl Handler for Eval {
    const CLASS: Class = Class::Script;

    async fn run(self, call: &Call) -> Result<Acted> {
        let act =
            Act { action: Action::Eval(self.script), target: None, dialog: self.dialog, dialog_text: self.dialog_text };
        check(&act)?;
        let turn = call.tab().await?;
        gate::act(call, &turn.tab, act).await
    }
}

fn check(act: &Act) -> Result<()> {
    act.target.iter().try_for_each(|target| target.selector().map(drop))?;
    match &act.action {
        Action::Fill(value) | Action::Eval(value) if value.len() > limit::VALUE_BYTES => {
            Err(Error::new(Code::Limit, "the value or script is larger than 1 MB", "Give a shorter one."))
        }
        Action::Type(text) if text.chars().count() > limit::TYPED_CHARS => {
            let message = format!("`type` sends {} characters at most", limit::TYPED_CHARS);
            Err(Error::new(Code::Limit, message, "Use `jawb fill` for a long text."))
        }
        Action::Type(text) if text.is_empty() => {
            Err(Error::new(Code::Usage, "there is nothing to type", "To clear a field, fill it with \"\"."))
        }
        Action::Select(options) if options.is_empty() => {
            Err(Error::new(Code::Usage, "no option was given", "Give an option's label."))
        }
        Action::Upload(files)
            if files.iter().map(|file| file.data.len() / 4 * 3).sum::<usize>()
                > limit::FILE_BYTES + 2 * files.len() =>
        {
            Err(Error::new(Code::Limit, "the files are larger than 100 MB", "Upload less at a time."))
        }
        Action::Upload(files)
            if files.is_empty() || !files.iter().all(|file| BASE64_STANDARD.decode(&file.data).is_ok()) =>
        {
            Err(Error::new(
                Code::Usage,
                "an upload needs files, each with its bytes in base64",
                "Give at least one file.",
            ))
        }
        _ => Ok(()),
    }
}
