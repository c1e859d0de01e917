//! What a person is told of an extension before they agree to it.

use std::fmt::{self, Display};

use crate::text::{line, quote};
use crate::{About, Backing, Effect, Grants, Shape};

impl Grants {
    /// What a run of page commands reads, sends and writes.
    fn in_words(&self) -> [(&'static str, String); 3] {
        let profiles: Vec<_> = self.sessions.iter().filter_map(|own| own.strip_prefix("profile:")).collect();
        let reads = match profiles.join(" and ").as_str() {
            "" => "pages of those origins and the frames in them, signed out".into(),
            names => {
                format!("pages of those origins and the frames in them, also signed in as you are in profile {names}")
            }
        };
        let sends = match self.max_effect {
            Effect::Read => "only the addresses that it opens there",
            Effect::Act => "clicks and typed text to those pages, and whatever their scripts then send",
            Effect::Submit => "clicks, typed text and forms to those pages, but no password",
            Effect::Credential => "clicks, typed text, forms and passwords to those pages",
            Effect::Purchase => {
                "clicks, typed text, forms and passwords to those pages, and orders once you approve each"
            }
        };
        let writes = match self.folders().map(|folder| format!("./{folder}")).collect::<Vec<_>>().join(" and ").as_str()
        {
            "" => "no files".into(),
            folders => format!("files under {folders}, wherever it is run"),
        };
        [("Reads", reads), ("Sends", sends.into()), ("Writes", writes)]
    }

    #[cfg(feature = "latest")]
    fn what_site_tools_send(&self) -> &'static str {
        match self.max_effect {
            Effect::Read => "requests that only fetch, to any address; it can put what it has read into the address",
            Effect::Act => "whatever a script of those pages can, to any address, after a confirm; but no form",
            Effect::Submit => "whatever a script of those pages can, to any address, and forms, after a confirm",
            Effect::Credential => "whatever a script of those pages can, forms and passwords, after a confirm",
            Effect::Purchase => {
                "whatever a script of those pages can, after a confirm, and orders once you approve each"
            }
        }
    }
}

impl About {
    /// The publisher, the source, and what is known of them.
    fn by(&self) -> String {
        let known = match self.trust {
            Backing::Listed => "listed: it passed an index's automated checks, which are no review",
            Backing::Signed => "signed by a key that you trust; the publisher is its own claim",
            Backing::Unlisted => "UNLISTED: nobody vouches for it, and the publisher is its own claim",
            _ => return format!("{}, from {}", quote(&self.publisher), self.source),
        };
        format!("{}, from {} ({known})", quote(&self.publisher), self.source)
    }

    /// What it reads, sends and writes, in plain words.
    fn in_words(&self) -> [(&'static str, String); 3] {
        let words = match self.shape {
            Shape::Code if !self.has_confined_code() => {
                ["anything that you can", "anything, to anyone", "any file that you can"]
            }
            Shape::ApiTools => [
                "the replies to those requests",
                "those requests, with its input and those secrets; a write after a confirm, an order once you approve",
                "no files",
            ],
            Shape::PolicyPack => ["nothing", "nothing", "nothing; it only makes jawb's decisions stricter"],
            #[cfg(feature = "latest")]
            Shape::SiteTools => [
                "all of a page of those origins, also what is hidden, as you are signed in there",
                self.grants.what_site_tools_send(),
                "no files; it can change those pages, and what they store",
            ],
            #[cfg(feature = "latest")]
            Shape::Reader => ["what a person sees of the page that it is asked to read", "nothing", "nothing"],
            _ => return self.grants.in_words(),
        };
        [("Reads", words[0].into()), ("Sends", words[1].into()), ("Writes", words[2].into())]
    }

    /// What is granted, followed by its maker's reason if there is one.
    #[cfg_attr(not(feature = "latest"), expect(unused_variables, reason = "only `latest` has the reasons"))]
    fn with_reason(&self, grant: &str, granted: String) -> String {
        #[cfg(feature = "latest")]
        if let Some(reason) = self.why.get(grant) {
            return format!("{granted}; its maker says {}", quote(reason));
        }
        granted
    }

    /// What a person must know of its code, if it has any.
    fn about_its_code(&self) -> Option<(&'static str, String)> {
        #[cfg(feature = "latest")]
        if let Some(component) = &self.component {
            let crate::commands::Component { memory_mb, max_cpu_seconds, max_output_mb, .. } = component;
            let confined = "Its code has no network, environment or files beyond what is listed here.";
            let quotas = format!(
                "{memory_mb} MB of memory, {max_cpu_seconds} s of processor time and {max_output_mb} MB of output"
            );
            return Some(("Confined", format!("{confined} A call has {quotas}.")));
        }
        let warning = match self.shape {
            Shape::Code => {
                "This code has your FULL ACCESS to this machine. The grants bound only its use of jawb's pages."
            }
            #[cfg(feature = "latest")]
            Shape::SiteTools => {
                "This script can do what you can on pages of those origins. Its ceiling holds while a call lasts, and \
                 it could leave something running in the page."
            }
            _ => return None,
        };
        Some(("Warning", warning.into()))
    }

    fn granted(&self) -> Vec<(&'static str, String)> {
        let Grants { origins, sessions, secrets, files, max_effect, max_steps, max_run_seconds } = &self.grants;
        let list = |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        let effect = crate::wire_name(max_effect);
        let ceiling = match self.shape {
            Shape::PolicyPack => return Vec::new(),
            #[cfg(feature = "latest")]
            Shape::Reader => return vec![("Origins", if origins.is_empty() { "any".into() } else { list(origins) })],
            #[cfg(feature = "latest")]
            Shape::SiteTools => return vec![("Origins", list(origins)), ("Ceiling", effect)],
            Shape::ApiTools => format!("{effect}; {max_run_seconds} s a call"),
            Shape::Workflow | Shape::Code => format!("{effect}; {max_steps} steps and {max_run_seconds} s a run"),
        };
        vec![
            ("Origins", list(origins)),
            ("Sessions", self.with_reason("browser_sessions", list(sessions))),
            ("Secrets", self.with_reason("secrets", list(secrets))),
            ("Files", self.with_reason("files", list(files))),
            ("Ceiling", ceiling),
        ]
    }

    /// What a person is shown of it: headings, and their texts.
    pub fn rows(&self) -> Vec<[String; 2]> {
        let mut rows = vec![("Id", format!("{} {} ({})", self.id, self.version, self.shape)), ("By", self.by())];
        rows.extend(self.sha256.clone().map(|sha256| ("SHA-256", sha256)));
        rows.push(("Purpose", quote(&self.purpose)));
        rows.extend(self.about_its_code());
        rows.extend(self.granted());
        rows.extend(self.does.iter().map(|what| ("Does", what.clone())).chain(self.in_words()));
        rows.into_iter().map(|(name, text)| [name.into(), line(&text)]).collect()
    }
}

impl Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().iter().try_for_each(|[name, text]| writeln!(f, "  {name:<9}{text}"))
    }
}
