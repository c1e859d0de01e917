//! Profiles, and their cookies and storage.

use std::fmt::{self, Display};

use crate::is_default;
use crate::state::Cookie;
use crate::text::{line, quote};

wire! {
    /// Lists the profiles.
    #[serde(deny_unknown_fields)]
    pub struct ProfileList {}

    /// Makes an empty profile.
    #[serde(deny_unknown_fields)]
    pub struct ProfileCreate {
        /// Up to 64 letters, digits, `-` and `_`. Letter case does not count.
        pub name: String,
    }

    /// Chooses the profile of new tabs. A named agent chooses only for itself.
    #[serde(deny_unknown_fields)]
    pub struct ProfileUse {
        /// The profile.
        pub name: String,
    }

    /// Deletes a profile that has no open tab, with all that it has saved.
    #[serde(deny_unknown_fields)]
    pub struct ProfileDelete {
        /// The profile.
        pub name: String,
    }

    /// The profiles, as they are now.
    pub struct Profiles {
        /// By name.
        pub profiles: Vec<ProfileInfo>,
/// The one that has just been deleted.
#[serde(default, skip_serializing_if = "is_default")]
pub deleted: Option<String>,
    }

    /// One profile.
    pub struct ProfileInfo {
        /// Its name.
        pub name: String,
        /// Whether the caller's new tabs use it.
        pub current: bool,
        /// How many of its tabs are open.
        pub tabs: usize,
    }

    /// Lists a profile's cookies, with their values masked.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct CookiesList {
        /// Only those of this host and its subdomains.
        pub domain: Option<String>,
        /// Give the values too. That is held for a person.
        pub show_values: bool,
    }

    /// A profile's cookies.
    pub struct Cookies {
        /// The profile.
        pub profile: String,
        /// By host and name.
        pub cookies: Vec<Cookie>,
    }

    /// Removes a profile's cookies.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct CookiesClear {
        /// Only those of this host and its subdomains.
        pub domain: Option<String>,
    }

    /// Removes a profile's localStorage and IndexedDB.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct StorageClear {
        /// Only those of this host and its subdomains.
        pub domain: Option<String>,
    }

    /// Gives a profile's cookies, localStorage and IndexedDB. It is held for a person.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct StorageExport {
        /// Only those of this host and its subdomains.
        pub domain: Option<String>,
    }

    /// A profile's state.
    pub struct Exported {
        /// What it holds.
        #[serde(flatten)]
        pub tally: Tally,
        /// The text of a file in Playwright's storage-state JSON. The CLI writes it to `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub content: String,
        /// Where the CLI has written it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub path: Option<String>,
    }

    /// Adds cookies and storage to a profile. Those of the same name are replaced, and the rest stay.
    #[serde(deny_unknown_fields)]
    pub struct StorageImport {
        /// The text of a file in Playwright's storage-state JSON, or of a Netscape `cookies.txt`.
        pub content: String,
    }

    /// How much of a profile was exported, imported or cleared.
    #[derive(Default)]
    pub struct Tally {
/// `exported`, `imported` or `cleared`.
pub done: String,
        /// The profile.
        pub profile: String,
        /// How many cookies.
        pub cookies: usize,
        /// How many origins' storage.
        pub origins: usize,
    }
}

impl Display for Profiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deleted.iter().try_for_each(|name| writeln!(f, "deleted {name}, with its logins"))?;
        self.profiles.iter().try_for_each(|ProfileInfo { name, current, tabs }| {
            let open = if *tabs > 0 { format!(" ({})", counted(*tabs, "tab")) } else { String::new() };
            writeln!(f, "{} {name}{open}", if *current { '*' } else { ' ' })
        })
    }
}

impl Display for Cookies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_list(f, &self.cookies, "cookies", None)
    }
}

impl Display for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traits = [
            Some(if self.expires < 0.0 { "session" } else { "lasting" }.into()),
            self.http_only.then(|| "HttpOnly".into()),
            self.secure.then(|| "Secure".into()),
            self.partition_key.as_ref().map(|site| format!("under {}", line(site))),
        ];
        let traits: Vec<String> = traits.into_iter().flatten().collect();
        let Self { domain, path, name, value, .. } = self;
        writeln!(f, "{} {} = {} ({})", quote(&format!("{domain}{path}")), quote(name), quote(value), traits.join(", "))
    }
}

fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cookies = (self.cookies > 0).then(|| counted(self.cookies, "cookie"));
        let origins = (self.origins > 0).then(|| format!("the storage of {}", counted(self.origins, "origin")));
        let what = cookies.into_iter().chain(origins).reduce(|first, second| format!("{first} and {second}"));
        writeln!(f, "{} {} (profile {})", self.done, what.as_deref().unwrap_or("nothing"), self.profile)
    }
}

impl Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.tally)?;
        self.path.iter().try_for_each(|path| writeln!(f, "{} holds these logins, unencrypted", line(path)))
    }
}
