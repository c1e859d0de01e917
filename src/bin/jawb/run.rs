//! Turns the arguments into a command, and sends it.

use jawb_protocol::commands::*;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, VERSION};
use jawb_sdk::Client;
use serde::de::DeserializeOwned;

use crate::args::*;
use crate::keys::{GrantVerb, KeyVerb};
use crate::output::Output;
use crate::state::{ProfileVerb, SecretVerb};
use crate::{acts, batch, checking, confirm, demo, files, manuals};

/// A client, with the flags that every command takes.
pub struct Cli {
    pub client: Client,
    pub options: Options,
    pub output: Output,
}

pub fn run(Arguments { command, globals }: Arguments) -> u8 {
    let output = Output::new(globals.json);
    match Client::from_env_at(globals.daemon.as_deref()) {
        Ok(client) => Cli::new(client, globals).run(command),
        Err(error) => output.fail("", error),
    }
}

/// A word of the command line as one of the protocol's enums.
pub fn variant<T: DeserializeOwned>(word: &str, choices: &str) -> Result<T> {
    let unknown = |_| Error::new(Code::Usage, format!("{} is not {choices}", excerpt(word)), "Give one of those.");
    serde_json::from_value(word.to_lowercase().into()).map_err(unknown)
}

impl Cli {
    pub fn new(client: Client, globals: Globals) -> Self {
        let Globals {
            json,
            tab,
            profile,
            timeout_ms,
            yes,
            confirm_token,
            await_confirm,
            allow_local_network,
            daemon: _,
        } = globals;
        let (tab, confirm_token, await_confirm) =
            (tab.map(Into::into), confirm_token.map(Into::into), await_confirm.map(Into::into));
        let options = Options { tab, profile, timeout_ms, yes, confirm_token, await_confirm, allow_local_network };
        Self { client: client.named(format!("jawb-cli/{VERSION}")), options, output: Output::new(json) }
    }

    pub fn run(&self, verb: Verb) -> u8 {
        match verb {
            Verb::Open { url, allow_other_origins, incognito, session, auth } => {
                crate::open::run(self, Open { url, incognito, session, auth, ..Open::default() }, allow_other_origins)
            }
            Verb::Login { url } => crate::login::run(self, url),
            Verb::Observe {
                look: LookArgs { url, full, element, page, show_hidden, js },
                interactive_only,
                find,
                urls,
            } => self.send(&Observe { url, full, interactive_only, element, find, page, show_hidden, urls, js }),
            Verb::Read { look, format, reader } => crate::read::run(self, look, &format, reader),
            Verb::Act(verb) => acts::run(self, verb),
            Verb::Download { target, out } => files::download(self, target, out),
            Verb::Downloads { verb: None | Some(DownloadsVerb::List) } => self.send(&Downloads {}),
            Verb::Downloads { verb: Some(DownloadsVerb::Save { id, out }) } => {
                files::fetch(self, &DownloadsSave { id: id.into() }, out)
            }
            Verb::Profile { verb } => crate::state::profile(self, verb.unwrap_or(ProfileVerb::List)),
            Verb::Cookies { verb } => crate::state::cookies(self, verb),
            Verb::Storage { verb } => crate::state::storage(self, verb),
            Verb::Secret { verb } => crate::state::secret(self, verb.unwrap_or(SecretVerb::List)),
            Verb::Config { verb } => match verb.unwrap_or(ConfigVerb::List) {
                ConfigVerb::List => self.send(&ConfigList {}),
                ConfigVerb::Get { key } => self.send(&ConfigGet { key }),
                ConfigVerb::Set { key, value } => self.send(&ConfigSet { key, value }),
                ConfigVerb::Unset { key } => self.send(&ConfigUnset { key }),
                ConfigVerb::Reload => self.send(&ConfigReload {}),
            },
            Verb::Wait { condition } => self.send(&Wait { condition, target: None }),
            Verb::Screenshot { target, full, annotate, out } => files::screenshot(self, target, full, annotate, out),
            Verb::Pdf { out } => files::pdf(self, out),
            Verb::Media { id: Some(id), out, .. } => files::fetch(self, &MediaSave { id }, out),
            Verb::Media { page, .. } => self.send(&Media { page }),
            Verb::Viewport { size } => self.send(&Viewport { size }),
            Verb::Emulate(arguments) => checking::emulate(self, arguments),
            Verb::Inspect { mut target, style } => {
                self.try_send(target.alone().map(|target| Inspect { target, styles: style }))
            }
            Verb::Audit => checking::audit(self),
            Verb::Mock { verb } => checking::mock(self, verb),
            Verb::Record { verb } => checking::record(self, verb),
            Verb::Console { level, log: LogArgs { filter, last, all, clear } } => {
                let level = level.map(|level| variant(&level, "error, warning, info or debug")).transpose();
                self.try_send(level.map(|level| Console { level, filter, last, all, clear }))
            }
            Verb::Network { id, failed, kind, log: LogArgs { filter, last, all, clear } } => {
                self.send(&Network { id, failed, kind, filter, last, all, clear })
            }
            Verb::Tools { name } => self.send(&Tools { name }),
            Verb::Tool { verb: ToolVerb::Call { name, input, dialog: DialogArgs { dialog, dialog_text } } } => {
                let build = || {
                    Ok(ToolCall {
                        name,
                        input: files::json_object(&input)?,
                        dialog: variant(&dialog, "accept or dismiss")?,
                        dialog_text,
                    })
                };
                build()
                    .map_or_else(|error| self.output.fail(ToolCall::NAME, error), |call| crate::tool::call(self, call))
            }
            Verb::Extension { verb } => crate::extension::run(self, verb),
            Verb::Batch => batch::run(self),
            Verb::Back => self.send(&Back {}),
            Verb::Forward => self.send(&Forward {}),
            Verb::Reload => self.send(&Reload {}),
            Verb::Tabs => self.send(&Tabs {}),
            Verb::Close { all } => self.send(&Close { all }),
            Verb::Confirm { pending } => confirm::command(self, pending.map(Into::into)),
            Verb::Handoff { reason } => {
                let options = Options {
                    timeout_ms: self.options.timeout_ms.or(Some(Handoff::TIMEOUT_MS)),
                    ..self.options.clone()
                };
                self.output.print(&self.client.call(&Handoff { reason }, &options))
            }
            Verb::Desktop(arguments) => crate::desktop::run(self, &arguments),
            Verb::Key { verb } => crate::keys::run(self, verb.unwrap_or(KeyVerb::List)),
            Verb::Grant { verb } => crate::keys::grant(self, verb.unwrap_or(GrantVerb::List)),
            Verb::Hub { verb } => crate::hub::run(self, verb),
            Verb::Purchases { pending, last, out } => {
                files::purchases(self, &Purchases { pending: pending.map(Into::into), last }, out)
            }
            Verb::Trace(args) => crate::trace::run(self, args),
            Verb::Status => self.send(&Status {}),
            Verb::Doctor => {
                crate::setup::offer_keyfile(self);
                self.send(&Doctor {})
            }
            Verb::Daemon { verb } => crate::daemon::run(self, &verb),
            Verb::Setup { verb } => crate::setup::run(self, &verb),
            Verb::Completions { shell } => manuals::completions(self, shell),
            Verb::Mcp(arguments) => crate::mcp::run(self, &arguments),
            Verb::Man { folder } => manuals::man(self, &folder),
            Verb::Skill => manuals::skill(self),
            Verb::Demo => demo::run(self.output.clone()),
        }
    }

    pub fn send<C: Command>(&self, command: &C) -> u8 {
        self.output.print(&confirm::call(self, command))
    }

    pub fn try_send<C: Command>(&self, command: Result<C>) -> u8 {
        command.map_or_else(|error| self.output.fail(C::NAME, error), |command| self.send(&command))
    }
}
