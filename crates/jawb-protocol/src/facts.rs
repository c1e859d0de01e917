//! What the browser reports to the policy. These types are internal, and no part of the API.

use serde::{Deserialize, Serialize};

/// What an act would set off, gathered before any input is sent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActFacts {
    /// Every control that the act activates: what lies under the pointer, the target, and a form's default button.
    pub activates: Vec<Control>,
    /// The form that it sends.
    pub sends: Option<Form>,
    /// The field that it puts text into.
    pub writes: Option<Field>,
}

/// Something that can be pressed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Its role.
    pub role: String,
    /// Its labels, seen and unseen. The first is the one that the agent is shown.
    pub labels: Vec<String>,
    /// Where it leads, if it is a link to another page.
    pub href: Option<String>,
}

/// A form.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    /// The absolute URL that it is sent to.
    pub action: String,
    /// In lower case.
    pub method: String,
    /// Its enabled fields, but for hidden inputs and buttons.
    pub fields: Vec<Field>,
}

/// The clues to what a field is for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// The input's type. It is `password` for a field that has ever been one, or is drawn as one.
    pub kind: String,
    /// The `autocomplete` attribute.
    pub autocomplete: String,
    /// The `name` attribute.
    pub name: String,
    /// The `id` attribute.
    pub id: String,
    /// Its label.
    pub label: String,
    /// Its placeholder and unseen names.
    pub hint: String,
    /// Whether a person can see it.
    pub visible: bool,
    /// In a [`Form`]: what it holds, with secrets masked.
    pub value: String,
}
