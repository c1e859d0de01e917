//! Who may send each command, and what it does to a page. The values are columns of the command table.

use crate::{Class, Command};

/// The columns of one row of [`command_table!`](crate::command_table!).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The command's route, after `/v1/`.
    pub name: &'static str,
    /// The least class of the command. The gate may find that an act has a stricter one.
    pub class: Class,
    /// Who may send it.
    pub senders: &'static [Sender],
    /// Whether it loads a page.
    pub loads: Loads,
    /// Whether its answer has text from a page.
    pub page_text: PageText,
}

/// A kind of caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sender {
    /// Whoever has the daemon's token.
    Token,
    /// Whoever has the confirmer's token too.
    Person,
    /// A device that is paired with the desktop app. The app passes the command on with both tokens.
    App,
    /// A scoped key whose scopes cover the command's class.
    Key,
    /// A scoped key, whatever its scopes.
    AnyKey,
    /// A scoped key, even before a person has approved its first use from this installation.
    NewKey,
    /// The run of an extension's tool, if its ceiling covers the command's class.
    Run,
}

/// Which page a command loads by itself. What a page loads after an act is the gate's concern.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loads {
    /// None. The daemon refuses such a command if it tries to.
    Nothing,
    /// The one in its `url` field, if that is given.
    Url,
    /// The previous page of its tab.
    Previous,
    /// The next page of its tab.
    Next,
    /// The current page of its tab.
    Current,
    /// An address that is not known until the command runs.
    Found,
}

/// How much of a page can be in a command's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageText {
    /// None.
    Never,
    /// Titles, labels or addresses. The answer is masked and marked as untrusted.
    Quotes,
    /// The content of its tab's page. The same holds, and `read` rules apply too.
    Shows,
}

/// A command that has a row in the table.
pub trait Listed: Command {
    /// Its row.
    const ACCESS: Access;

    /// The address that the caller gave, if the row says [`Loads::Url`].
    fn address(&self) -> Option<&str>;
}

/// The routes that are not commands, and who may use them. `*` stands for the id of a hold, or for a ticket.
const OTHER_ROUTES: [(&str, &[Sender]); 8] = [
    ("files/*", &[Sender::Token, Sender::Key, Sender::Run]),
    ("confirmations", &[Sender::Token, Sender::NewKey]),
    ("confirmations/*", &[Sender::Token, Sender::NewKey]),
    ("confirmations/*/approve", &[Sender::Person]),
    ("confirmations/*/deny", &[Sender::Person]),
    ("desk", &[Sender::Person]),
    ("events", &[Sender::Token]),
    ("openapi.json", &[Sender::Token, Sender::NewKey]),
];

/// Who may use `route`, which is what follows `/v1/`. Only the daemon's token is told that a route does not exist.
pub fn senders_of(route: &str) -> &'static [Sender] {
    if let Some(command) = COMMANDS.iter().find(|command| command.name == route) {
        return command.senders;
    }
    let mut segments: Vec<&str> = route.split('/').collect();
    if let ["confirmations" | "files", id, ..] = segments.as_mut_slice() {
        *id = "*";
    }
    let pattern = segments.join("/");
    match OTHER_ROUTES.iter().find(|(name, _)| *name == pattern) {
        Some((_, senders)) => senders,
        None => &[Sender::Token],
    }
}

/// The names of the commands that `sender` may send.
pub fn commands_of(sender: Sender) -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().filter(move |command| command.senders.contains(&sender)).map(|command| command.name)
}

macro_rules! address_of {
    ($command:ident, Url) => {
        Option::<&String>::from(&$command.url).map(String::as_str)
    };
    ($command:ident, $other:ident) => {
        None
    };
}

macro_rules! implement {
    ($($command:ident, $name:literal, $output:ident, $class:ident, [$($sender:ident),+], $loads:ident, $text:ident;)*) => {
        /// Every row of the table.
        pub const COMMANDS: &[Access] = &[$(<crate::commands::$command as Listed>::ACCESS),*];

        $(impl Listed for crate::commands::$command {
            const ACCESS: Access = Access {
                name: $name,
                class: Class::$class,
                senders: &[$(Sender::$sender),+],
                loads: Loads::$loads,
                page_text: PageText::$text,
            };

            fn address(&self) -> Option<&str> {
                address_of!(self, $loads)
            }
        })*
    };
}
crate::command_table!(implement);
