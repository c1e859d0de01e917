//! The acts. Each only says what it is; the gate does the rest.

use jawb_browser::{Act, Action};
use jawb_protocol::commands::{Acted, Check, Click, Fill, Hover, Press, Scroll, Select, Submit, Type, Uncheck};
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
                gate::act(call, act).await
            }
        }
    )*};
}

acts! {
    Click {} => Action::Click;
    Hover {} => Action::Hover;
    Submit {} => Action::Submit;
    Check {} => Action::Check(true);
    Uncheck {} => Action::Check(false);
    Fill { value } => Action::Fill(value);
    Type { text } => Action::Type(text);
    Press { key } => Action::Press(key);
    Select { options } => Action::Select(options);
    Scroll { direction } => Action::Scroll(direction);
}

fn check(act: &Act) -> Result<()> {
    act.target.iter().try_for_each(|target| target.selector().map(drop))?;
    match &act.action {
        Action::Fill(value) if value.len() > limit::VALUE_BYTES => {
            Err(Error::new(Code::Limit, "the value is larger than 1 MB", "Give a shorter one."))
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
        _ => Ok(()),
    }
}
