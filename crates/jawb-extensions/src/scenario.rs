//! A scenario of `app.jawb.uat`: acceptance criteria, each with its steps.

use jawb_protocol::text::excerpt;
use jawb_protocol::{Effect, Grants};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::document::{Document, Mistake};
use crate::is_file_name;
use crate::step::{Action, Step};

const NO_LOGIN: &str = "an address cannot have a user or a password, since the reports would show them";
const MOST_MISTAKES: usize = 50;
const NAME_RULE: &str = "has 1 to 64 letters, digits, -, _ and ., since files are named after it";

pub struct Scenario {
    pub id: String,
    pub base_url: Url,
    pub issue: Option<String>,
    pub criteria: Vec<Criterion>,
    pub unsupported_steps: Vec<Unsupported>,
}

pub struct Criterion {
    pub id: String,
    pub text: String,
    pub steps: Vec<Step>,
}

/// A step that is above the ceiling.
#[derive(Debug, Clone, Serialize)]
pub struct Unsupported {
    pub criterion: String,
    pub step: String,
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    scenario: Header,
    criteria: Vec<WrittenCriterion>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    id: String,
    base_url: String,
    issue: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCriterion {
    id: String,
    text: String,
    steps: Vec<Value>,
}

fn has_login(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// The address of a site, if `grants` reach it. Its path ends in a slash, so that pages can be joined to it.
pub fn base_url(written: &str, grants: &Grants) -> Result<Url, String> {
    let written = written.trim();
    let url = Url::parse(&if written.contains("://") { written.into() } else { format!("http://{written}") });
    let mut url = url.map_err(|error| format!("{} is no address: {error}", excerpt(written)))?;
    if !url.path().ends_with('/') {
        url.set_path(&format!("{}/", url.path()));
    }
    page_url(&url, "", grants)
}

/// The address of `page`, which may be relative to `base`, if `grants` reach it.
pub fn page_url(base: &Url, page: &str, grants: &Grants) -> Result<Url, String> {
    let url = base.join(page).map_err(|error| format!("{} is no address: {error}", excerpt(page)))?;
    if has_login(&url) {
        return Err(NO_LOGIN.into());
    }
    match jawb_policy::origin::covers(&grants.origins, url.as_str()) {
        true => Ok(url),
        false => Err(format!("{} is outside {}", excerpt(url.as_str()), grants.origins.join(" and "))),
    }
}

impl Scenario {
    /// The scenario in `text`, or its mistakes in the order of their lines.
    pub fn parse(text: &str, grants: &Grants) -> Result<Self, Vec<Mistake>> {
        let document = Document::parse(text).map_err(|mistake| vec![mistake])?;
        let File { scenario: Header { id, base_url: base, issue }, criteria: written } =
            document.typed().map_err(|own| vec![own])?;
        let (mut mistakes, mut criteria, mut unsupported_steps) = (Vec::new(), Vec::<Criterion>::new(), Vec::new());
        let mut check =
            |holds: bool, at: &str, message: &str| mistakes.extend((!holds).then(|| document.mistake(at, message)));
        check(is_file_name(&id), "/scenario/id", &format!("a scenario's id {NAME_RULE}"));
        check((1..=500).contains(&written.len()), "/criteria", "a scenario has 1 to 500 [[criteria]]");
        let base = base_url(&base, grants).inspect_err(|cause| check(false, "/scenario/base_url", cause));
        let has_high_ceiling = grants.max_effect.includes(Effect::Credential);
        let parse_step = if has_high_ceiling { Step::parse_with_uploads } else { Step::parse };
        for (index, WrittenCriterion { id, text, steps: values }) in written.into_iter().enumerate().take(500) {
            let at = format!("/criteria/{index}");
            check(is_file_name(&id), &format!("{at}/id"), &format!("a criterion's id {NAME_RULE}"));
            check(
                criteria.iter().all(|other| !other.id.eq_ignore_ascii_case(&id)),
                &format!("{at}/id"),
                "an earlier criterion has this id",
            );
            check(!values.is_empty(), &format!("{at}/steps"), r#"a criterion needs steps, from { open = "/" } on"#);
            let mut steps = Vec::new();
            for (index, value) in values.iter().enumerate() {
                let at = format!("{at}/steps/{index}");
                let Ok(mut step) = parse_step(value).inspect_err(|cause| check(false, &at, cause)) else { continue };
                if matches!(step.action, Action::Mock(_)) && !has_high_ceiling {
                    step.action = Action::Unsupported;
                }
                let opens = matches!(step.action, Action::Open(_));
                check(
                    index > 0 || opens,
                    &at,
                    r#"a criterion has a tab of its own, so its first step is one such as { open = "/" }"#,
                );
                let whole = |url| Url::options().base_url(base.as_ref().ok()).parse(url);
                check(
                    !matches!(&step.action, Action::Open(url) if whole(url).is_ok_and(|url| has_login(&url))),
                    &at,
                    NO_LOGIN,
                );
                if step.action == Action::Unsupported {
                    let line = document.mistake(&at, "").line;
                    unsupported_steps.push(Unsupported { criterion: id.clone(), step: step.name.clone(), line });
                }
                steps.push(step);
            }
            criteria.push(Criterion { id, text, steps });
        }
        mistakes.sort_by_key(|mistake| mistake.line);
        mistakes.truncate(MOST_MISTAKES);
        match base {
            Ok(base_url) if mistakes.is_empty() => Ok(Self { id, base_url, issue, criteria, unsupported_steps }),
            _ => Err(mistakes),
        }
    }
}
