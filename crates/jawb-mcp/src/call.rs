//! One tool call: its arguments, and the way to the daemon.

use jawb_sdk::Client;
use jawb_sdk::protocol::text::{cut, line};
use jawb_sdk::protocol::{Command, Envelope, Options};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::extensions::Watch;
use crate::reply::Reply;

/// The options that any call may have. Neither `yes` nor `profile` is the model's to give.
pub const OPTIONS: [&str; 4] = ["tab", "timeout_ms", "confirm_token", "allow_local_network"];

/// How the arguments break the tool's schema.
pub struct Misfit(pub String);

pub type Outcome = Result<Reply, Misfit>;

pub struct Call {
    pub client: Client,
    pub options: Options,
    /// Those that the server was started with.
    pub usual: Options,
    pub watch: Watch,
    arguments: Map<String, Value>,
}

fn typed<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T, Misfit> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        let plain = [
            ("struct Target", "an object"),
            ("struct FieldValue", "an object"),
            ("a sequence", "a list"),
            ("u32", "a whole number"),
            ("u64", "a whole number"),
            ("usize", "a whole number"),
        ];
        Misfit(plain.iter().fold(cut(&line(&error.to_string()), 300), |text, (old, new)| text.replace(old, new)))
    })
}

impl Call {
    pub fn new(
        client: Client,
        usual: &Options,
        watch: Watch,
        mut arguments: Map<String, Value>,
    ) -> Result<Self, Misfit> {
        let own: Options = typed(OPTIONS.iter().filter_map(|name| arguments.remove_entry(*name)).collect())?;
        let tab = own.tab.or(usual.tab.clone());
        // A profile is for a new tab. Given to any other command, it would refuse the incognito ones.
        let in_memory = arguments.get("incognito") == Some(&true.into()) || arguments.contains_key("session");
        let profile = usual.profile.clone().filter(|_| arguments.contains_key("url") && tab.is_none() && !in_memory);
        let options = Options {
            tab,
            profile,
            timeout_ms: own.timeout_ms.or(usual.timeout_ms),
            yes: usual.yes,
            allow_local_network: own.allow_local_network || usual.allow_local_network,
            ..own
        };
        Ok(Self { client, options, usual: usual.clone(), watch, arguments })
    }

    /// Takes out an argument that is the tool's own, and not its command's.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Misfit> {
        let given = self.arguments.remove(name).unwrap_or_default();
        T::deserialize(given).map_err(|error| Misfit(cut(&line(&format!("{name}: {error}")), 300)))
    }

    /// Sets an argument that was not given.
    pub fn or(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.entry(name).or_insert(value.into());
        self
    }

    /// The arguments that are left, as a command.
    pub fn command<C: Command>(&mut self) -> Result<C, Misfit> {
        typed(std::mem::take(&mut self.arguments))
    }

    pub fn ask<C: Command>(&mut self) -> Result<Envelope<C::Output>, Misfit> {
        self.command::<C>().map(|command| self.client.call(&command, &self.options))
    }

    pub fn send<C: Command>(mut self) -> Outcome {
        Ok(Reply::of(&self.ask::<C>()?))
    }
}
