//! The settings.

use std::fmt::{self, Display};

use serde_json::Value;

use crate::text::line;

wire! {
    /// Lists every setting.
    #[serde(deny_unknown_fields)]
    pub struct ConfigList {}

    /// Gives one setting.
    #[serde(deny_unknown_fields)]
    pub struct ConfigGet {
        /// Such as `purchase.gate`.
        pub key: String,
    }

    /// Writes a setting to `config.toml`. A weaker value is written only once a person has approved it.
    #[serde(deny_unknown_fields)]
    pub struct ConfigSet {
        /// Such as `purchase.gate`.
        pub key: String,
        /// In TOML, or as bare text, with commas between the items of a list.
        pub value: String,
    }

    /// Takes a setting out of `config.toml`.
    #[serde(deny_unknown_fields)]
    pub struct ConfigUnset {
        /// Such as `purchase.gate`.
        pub key: String,
    }

    /// Reads `config.toml` again, and asks again for whatever it weakens.
    #[serde(deny_unknown_fields)]
    pub struct ConfigReload {}

    /// Every setting.
    pub struct Configuration {
        /// Where `config.toml` is.
        pub path: String,
        /// The settings.
        pub settings: Vec<Setting>,
        /// The rules that policy packs add to the settings.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub pack_rules: Vec<PackRule>,
    }

    /// One rule of a policy pack that is in force.
    pub struct PackRule {
        /// The list that it is in: `always_confirm`, `deny_hosts`, `purchase_phrases` or `order_calls`.
        pub list: String,
        /// The rule.
        pub rule: String,
    }

    /// One setting.
    pub struct Setting {
        /// Its name.
        pub key: String,
        /// What is in force.
        pub value: Value,
        /// What the file says. It differs while no person has agreed to it.
        pub configured: Value,
        /// Whether what is in force is what jawb has without any file.
        #[cfg(feature = "latest")]
        #[serde(default)]
        pub is_default: bool,
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: &Value| if value.is_null() { "unset".into() } else { line(&value.to_string()) };
        write!(f, "{} = {}", line(&self.key), show(&self.value))?;
        if self.configured != self.value {
            write!(f, "  # the file has {}, which no person has approved", show(&self.configured))?;
        }
        writeln!(f)
    }
}

impl Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}", line(&self.path))?;
        self.settings.iter().try_for_each(|setting| setting.fmt(f))?;
        #[cfg(feature = "latest")]
        for PackRule { list, rule } in &self.pack_rules {
            writeln!(f, "# a policy pack adds to {list}: {}", line(rule))?;
        }
        Ok(())
    }
}
