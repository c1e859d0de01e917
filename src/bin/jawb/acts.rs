//! The commands that act on a page, such as `click` and `fill`. To add one, add its variant and its arm in `run`.

use clap::{Args, Subcommand};
use jawb_protocol::Result;
use jawb_protocol::commands::*;

use crate::args::DialogArgs;
use crate::files;
use crate::run::{Cli, variant};
use crate::target::{TargetArgs, field_value, id_or_text};

// An act's target, and how it answers dialogs.
#[derive(Args)]
pub struct ActArgs {
    #[command(flatten)]
    pub target: TargetArgs,
    #[command(flatten)]
    pub dialog: DialogArgs,
}

// A flattened enum does not inherit `defer` from `Verb`. Without it, every act's flags would be built at each start.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum ActVerb {
    /// Click an element
    #[command(override_usage = "jawb click TARGET")]
    Click(ActArgs),
    /// Double-click an element
    #[command(override_usage = "jawb dblclick TARGET")]
    Dblclick(ActArgs),
    /// Click an element with the right button
    #[command(override_usage = "jawb rightclick TARGET")]
    Rightclick(ActArgs),
    /// Drag an element onto another
    #[command(override_usage = "jawb drag TARGET TO_ID|TO_TEXT")]
    Drag(ActArgs),
    /// Run a script in the page. It needs a confirm
    Eval {
        /// JavaScript, which may use await
        #[arg(allow_hyphen_values = true)]
        script: String,
        #[command(flatten)]
        dialog: DialogArgs,
    },
    /// Replace a field's value
    #[command(
        override_usage = "jawb fill TARGET VALUE\n       jawb fill TARGET --secret-ref vault:NAME\n       jawb fill --field ID=VALUE..."
    )]
    Fill {
        #[command(flatten)]
        act: ActArgs,
        /// One of several fields, selects and boxes to set. A label may stand for the id
        #[arg(long, value_name = "ID=VALUE", num_args = 1..)]
        field: Vec<String>,
        /// Fill a secret from `jawb secret list`, which the caller never sees
        #[arg(long, value_name = "vault:NAME")]
        secret_ref: Option<String>,
    },
    /// Type text key by key
    #[command(override_usage = "jawb type [TARGET] TEXT")]
    Type(ActArgs),
    /// Press a key or a chord, such as Enter or Control+a
    #[command(override_usage = "jawb press KEY [TARGET]")]
    Press(ActArgs),
    /// Pick options of a select, listbox or combobox
    #[command(override_usage = "jawb select TARGET OPTION...")]
    Select(ActArgs),
    /// Turn a checkbox, radio button or switch on
    #[command(override_usage = "jawb check TARGET")]
    Check(ActArgs),
    /// Turn a checkbox or switch off
    #[command(override_usage = "jawb uncheck TARGET")]
    Uncheck(ActArgs),
    /// Move the pointer onto an element
    #[command(override_usage = "jawb hover TARGET")]
    Hover(ActArgs),
    /// Scroll the page, or the scroller around an element
    #[command(override_usage = "jawb scroll [TARGET] up|down|top|bottom")]
    Scroll(ActArgs),
    /// Send the form that an element is in
    #[command(override_usage = "jawb submit TARGET")]
    Submit(ActArgs),
    /// Hand files to a file input, a button that opens a chooser, or a drop zone
    #[command(override_usage = "jawb upload TARGET FILE...")]
    Upload(ActArgs),
}

pub fn run(cli: &Cli, verb: ActVerb) -> u8 {
    /// Sends an act with the given fields and the dialog flags. The fields take their words in the order written.
    macro_rules! send {
        ($args:ident, |$words:ident| $command:ident { $($field:ident: $value:expr),* $(,)? }) => {{
            let ActArgs { target: mut $words, dialog: DialogArgs { dialog, dialog_text } } = $args;
            let build = || Ok($command { $($field: $value,)* dialog: variant(&dialog, "accept or dismiss")?, dialog_text });
            cli.try_send(build())
        }};
    }
    match verb {
        ActVerb::Click(args) => send!(args, |words| Click { target: words.alone()? }),
        ActVerb::Dblclick(args) => send!(args, |words| Dblclick { target: words.alone()? }),
        ActVerb::Rightclick(args) => send!(args, |words| Rightclick { target: words.alone()? }),
        ActVerb::Drag(args) => send!(args, |words| Drag {
            target: words.required()?,
            to: id_or_text(&words.with_none_after("where to drop it")?),
        }),
        ActVerb::Eval { script, dialog: DialogArgs { dialog, dialog_text } } => {
            cli.try_send(variant(&dialog, "accept or dismiss").map(|dialog| Eval { script, dialog, dialog_text }))
        }
        ActVerb::Fill { act, field, secret_ref } => cli.try_send(fill(act, &field, secret_ref)),
        ActVerb::Type(args) => send!(args, |words| Type { text: words.last("the text")?, target: words.optional()? }),
        ActVerb::Press(args) => send!(args, |words| Press { key: words.first("the key")?, target: words.optional()? }),
        ActVerb::Select(args) => send!(args, |words| Select { target: words.required()?, options: words.words }),
        ActVerb::Check(args) => send!(args, |words| Check { target: words.alone()? }),
        ActVerb::Uncheck(args) => send!(args, |words| Uncheck { target: words.alone()? }),
        ActVerb::Hover(args) => send!(args, |words| Hover { target: words.alone()? }),
        ActVerb::Scroll(args) => send!(args, |words| Scroll {
            direction: variant(&words.words.pop().unwrap_or("down".into()), "up, down, top or bottom")?,
            target: words.optional()?,
        }),
        ActVerb::Submit(args) => send!(args, |words| Submit { target: words.alone()? }),
        ActVerb::Upload(args) => {
            send!(args, |words| Upload { target: words.required()?, files: files::read(&words.words)? })
        }
    }
}

fn fill(args: ActArgs, fields: &[String], secret_ref: Option<String>) -> Result<Fill> {
    let ActArgs { target: mut words, dialog: DialogArgs { dialog, dialog_text } } = args;
    let (target, value) = if fields.is_empty() && secret_ref.is_none() {
        let (target, value) = words.with_one("the value")?;
        (Some(target), Some(value))
    } else {
        (words.optional()?, None)
    };
    let fields = fields.iter().map(|field| field_value(field)).collect::<Result<_>>()?;
    Ok(Fill { target, value, secret_ref, fields, dialog: variant(&dialog, "accept or dismiss")?, dialog_text })
}
