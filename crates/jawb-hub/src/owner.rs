//! Whether a listing's owners own its id.

use jawb_sdk::protocol::Result;
use serde_json::Value;

use crate::fetch::Fetcher;

const MOST_BYTES: usize = 64 << 10;

/// The HTTPS addresses of those who are asked.
pub struct Services {
    pub github_api: String,
    pub npm_registry: String,
    /// A resolver that answers `application/dns-json`.
    pub doh: String,
}

fn names(proof: &str, login: &str) -> bool {
    proof
        .split(|c: char| c.is_whitespace() || "\",;\u{FEFF}".contains(c))
        .any(|own| own.eq_ignore_ascii_case(&format!("github:{login}")))
}

impl Services {
    fn txt_records(&self, fetcher: &Fetcher, name: &str) -> Result<String> {
        let answer = fetcher.look(&format!("{}?name={name}&type=TXT", self.doh), "application/dns-json", MOST_BYTES)?;
        let answer: Value = serde_json::from_slice(&answer.unwrap_or_default()).unwrap_or_default();
        let records = answer["Answer"].as_array().into_iter().flatten().filter(|own| own["type"] == 16);
        Ok(records.filter_map(|own| own["data"].as_str()).collect::<Vec<_>>().join("\n"))
    }

    /// Why `login` does not own `id`, if that is so.
    pub(crate) fn disown(&self, fetcher: &Fetcher, id: &str, login: &str) -> Option<String> {
        if let Some((account, _)) = id.strip_prefix("io.github.").and_then(|rest| rest.split_once('.')) {
            let url = format!("{}/orgs/{account}/public_members/{login}", self.github_api.trim_end_matches('/'));
            return match (account != login).then(|| fetcher.look(&url, "application/vnd.github+json", MOST_BYTES))? {
                Ok(Some(_)) => None,
                Ok(None) => Some(format!("{login} is not the GitHub account {account}, nor a public member of it")),
                Err(error) => Some(error.message),
            };
        }
        let parts: Vec<_> = id.rsplit('.').skip(1).collect();
        let domains =
            (0..parts.len()).map(|start| parts[start..].join(".")).filter(|own| psl::domain_str(own).is_some());
        let mut tried = Vec::new();
        for domain in domains {
            let (url, record) = (format!("https://{domain}/.well-known/jawb-hub.txt"), format!("_jawb-hub.{domain}"));
            let file = || {
                Ok(String::from_utf8_lossy(&fetcher.look(&url, "text/plain", MOST_BYTES)?.unwrap_or_default()).into())
            };
            let proofs: [(&dyn Fn() -> Result<String>, _); 2] =
                [(&file, &url), (&|| self.txt_records(fetcher, &record), &record)];
            for (proof, place) in proofs {
                match proof() {
                    Ok(proof) if names(&proof, login) => return None,
                    Ok(_) => tried.push(place.clone()),
                    Err(error) => tried.push(format!("{place} ({})", error.message)),
                }
            }
        }
        Some(match tried.is_empty() {
            true => "the id begins with no domain that someone can own".into(),
            false => format!("github:{login} is not in {}", tried.join(", nor in ")),
        })
    }
}
