//! The commands that act on a page, such as `click` and `fill`. To add one, add its variant and its arm in `run`.

use clap::{Args, Subcommand};
use jawb_protocol::commands::*;
use jawb_protocol::{Result, Target};

use crate::args::DialogArgs;
use crate::files;
use crate::run::{Cli, variant};
use crate::target::{TargetArgs, distance, field_value, id_or_text, place};

// An act's target, and how it answers dialogs.
#[derive(Args)]
pub struct ActArgs {
    #[command(flatten)]
    pub target: TargetArgs,
    #[command(flatten)]
    pub dialog: DialogArgs,
}

#[derive(Args)]
pub struct ClickArgs {
    #[command(flatten)]
    act: ActArgs,
    /// Keys to hold down meanwhile: any of Shift, Control, Alt and Meta, with commas between them
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    modifiers: Vec<String>,
}

// A flattened enum does not inherit `defer` from `Verb`. Without it, every act's flags would be built at each start.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum ActVerb {
    /// Click an element
    #[command(override_usage = "jawb click TARGET")]
    Click(ClickArgs),
    /// Double-click an element
    #[command(override_usage = "jawb dblclick TARGET")]
    Dblclick(ClickArgs),
    /// Click an element with the right button
    #[command(override_usage = "jawb rightclick TARGET")]
    Rightclick(ClickArgs),
    /// Drag an element onto another, to a place, or by a distance
    #[command(
        override_usage = "jawb drag TARGET TO_ID|TO_TEXT\n       jawb drag TARGET --to X,Y\n       jawb drag TARGET --by DX,DY"
    )]
    Drag {
        #[command(flatten)]
        act: ActArgs,
        /// Let go at this place in the viewport
        #[arg(long, value_name = "X,Y", value_parser = place, conflicts_with = "by")]
        to: Option<[u32; 2]>,
        /// Move this many pixels right and down. Negative numbers move left and up
        #[arg(long, value_name = "DX,DY", value_parser = distance, allow_hyphen_values = true)]
        by: Option<[i32; 2]>,
    },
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
    /// Insert text at the caret, without key events
    #[command(override_usage = "jawb paste [TARGET] TEXT")]
    Paste(ActArgs),
    /// Press a key or a chord, such as Enter or Control+a
    #[command(override_usage = "jawb press KEY [TARGET]")]
    Press {
        #[command(flatten)]
        act: ActArgs,
        /// Press it this often, up to 100 times
        #[arg(long, value_name = "N")]
        times: Option<usize>,
    },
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
    #[command(override_usage = "jawb scroll [TARGET] up|down|left|right|top|bottom")]
    Scroll(ActArgs),
    /// Send the form that an element is in
    #[command(override_usage = "jawb submit TARGET")]
    Submit(ActArgs),
    /// Hand files or a folder to a file input, a button that opens a chooser, or a drop zone
    #[command(override_usage = "jawb upload TARGET FILE...\n       jawb upload TARGET FOLDER")]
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
        ActVerb::Click(ClickArgs { act, modifiers }) => {
            send!(act, |words| Click { target: words.alone()?, modifiers: parse_modifiers(&modifiers)? })
        }
        ActVerb::Dblclick(ClickArgs { act, modifiers }) => {
            send!(act, |words| Dblclick { target: words.alone()?, modifiers: parse_modifiers(&modifiers)? })
        }
        ActVerb::Rightclick(ClickArgs { act, modifiers }) => {
            send!(act, |words| Rightclick { target: words.alone()?, modifiers: parse_modifiers(&modifiers)? })
        }
        ActVerb::Drag { act, to: None, by: None } => send!(act, |words| Drag {
            target: words.required()?,
            to: id_or_text(&words.with_none_after("where to drop it")?),
            by: None,
        }),
        ActVerb::Drag { act, to, by } => {
            send!(act, |words| Drag { target: words.alone()?, to: Target { at: to, ..Target::default() }, by: by })
        }
        ActVerb::Eval { script, dialog: DialogArgs { dialog, dialog_text } } => {
            cli.try_send(variant(&dialog, "accept or dismiss").map(|dialog| Eval { script, dialog, dialog_text }))
        }
        ActVerb::Fill { act, field, secret_ref } => cli.try_send(fill(act, &field, secret_ref)),
        ActVerb::Type(args) => send!(args, |words| Type { text: words.last("the text")?, target: words.optional()? }),
        ActVerb::Paste(args) => send!(args, |words| Paste { text: words.last("the text")?, target: words.optional()? }),
        ActVerb::Press { act, times } => {
            send!(act, |words| Press { key: words.first("the key")?, target: words.optional()?, times: times })
        }
        ActVerb::Select(args) => send!(args, |words| Select { target: words.required()?, options: words.words }),
        ActVerb::Check(args) => send!(args, |words| Check { target: words.alone()? }),
        ActVerb::Uncheck(args) => send!(args, |words| Uncheck { target: words.alone()? }),
        ActVerb::Hover(args) => send!(args, |words| Hover { target: words.alone()? }),
        ActVerb::Scroll(args) => send!(args, |words| Scroll {
            direction: variant(&words.words.pop().unwrap_or("down".into()), "up, down, left, right, top or bottom")?,
            target: words.optional()?,
        }),
        ActVerb::Submit(args) => send!(args, |words| Submit { target: words.alone()? }),
        ActVerb::Upload(args) => {
            send!(args, |words| Upload { target: words.required()?, files: files::to_upload(&words.words)? })
        }
    }
}

fn parse_modifiers(names: &[String]) -> Result<Vec<Modifier>> {
    names.iter().map(|name| variant(name.trim(), "Shift, Control, Alt or Meta")).collect()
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
