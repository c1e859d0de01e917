//! A hold as a person at the terminal is shown it.

use std::fmt::{self, Display};

use jawb_protocol::text::{cut, line, quote};
use jawb_protocol::{Confirmation, HoldKind};

const SHOWN_FIELDS: usize = 15;

/// What the person is shown. All that comes from the page is quoted or on one line.
pub struct Card<'a>(pub &'a Confirmation);

impl Display for Card<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Confirmation { summary, pending, expires_in_ms, kind, .. } = self.0;
        let heading = match kind {
            Some(HoldKind::Order) => "An agent wants to do something that may spend money.",
            Some(HoldKind::Step) => {
                "An agent wants to take a step in a checkout. It does not look like the order, which is asked for separately."
            }
            None if summary.extension.is_some() => {
                "Something asks to install an extension. It may then do all of this."
            }
            None if summary.action == "trust-add" => {
                "Something asks you to trust a key. Whoever has it decides what is listed, signed and revoked."
            }
            None if summary.access.is_some() => "Something asks for access. Whoever has it can act as you.",
            None if summary.rule.is_some() => "An agent wants to do something that you always confirm.",
            None => "Something wants to weaken jawb's guards.",
        };
        writeln!(f, "\n{heading}\n")?;
        if let Some(repeats) = &summary.repeats {
            writeln!(f, "  AGAIN    {}", line(repeats))?;
        }
        if summary.mocked {
            writeln!(f, "  MOCKED   This tab has mocks, so what is shown here may not come from the site.")?;
        }
        for change in &summary.changes {
            writeln!(f, "  Setting  {}: {} -> {}", line(&change.key), line(&change.from), line(&change.to))?;
        }
        summary.access.iter().try_for_each(|what| writeln!(f, "  Gives    {}", line(what)))?;
        if let Some(consent) = &summary.extension {
            consent.wider.iter().try_for_each(|wider| writeln!(f, "  NEW      {}", line(wider)))?;
            write!(f, "{}", consent.about)?;
        }
        summary.rule.iter().try_for_each(|rule| writeln!(f, "  Rule     {}", line(rule)))?;
        if kind.is_some() || (summary.rule.is_some() && summary.access.is_none()) {
            let url = line(summary.url.as_deref().unwrap_or_default());
            writeln!(f, "  Site     {}", line(self.0.site.as_deref().unwrap_or(&url)))?;
            if kind.is_some() {
                writeln!(f, "  Amount   {}", summary.amount.as_deref().map_or("not clear from the page".into(), line))?;
            }
            let target = summary.target.as_ref().map(|target| format!(" {} {}", target.role, quote(&target.label)));
            let action =
                if summary.action == "request" { "none: the page sent this by itself" } else { &summary.action };
            writeln!(f, "  Action   {action}{}", target.unwrap_or_default())?;
            self.0
                .profile
                .iter()
                .filter(|name| *name != "default")
                .try_for_each(|name| writeln!(f, "  Profile  {name}"))?;
            summary.input.iter().try_for_each(|input| writeln!(f, "  With     {}", quote(input)))?;
            summary.frame.iter().try_for_each(|origin| writeln!(f, "  Frame    {}", line(origin)))?;
            summary.destination.iter().try_for_each(|origin| writeln!(f, "  Goes to  {}", line(origin)))?;
            summary.request.iter().try_for_each(|request| writeln!(f, "  Sends    {}", line(request)))?;
            summary.dialog.iter().try_for_each(|dialog| writeln!(f, "  Accepts  {}", quote(dialog)))?;
            writeln!(f, "  Page     {}", cut(&url, 200))?;
            if let Some(checkout) = &summary.checkout {
                writeln!(f, "  Why      {}", line(checkout))?;
            }
        }
        let fields: Vec<_> = summary.form.iter().filter(|field| !field.value.is_empty()).collect();
        for (index, field) in fields.iter().take(SHOWN_FIELDS).enumerate() {
            writeln!(
                f,
                "  {:<9}{} = {}",
                if index == 0 { "Form" } else { "" },
                quote(&field.name),
                quote(&cut(&field.value, 60))
            )?;
        }
        if fields.len() > SHOWN_FIELDS {
            writeln!(f, "           and {} more, which `jawb confirm --json` has", fields.len() - SHOWN_FIELDS)?;
        }
        self.0.agent.iter().try_for_each(|agent| writeln!(f, "  Agent    {}", line(agent)))?;
        summary.asked_by.iter().try_for_each(|asker| writeln!(f, "  From     {}", line(asker)))?;
        writeln!(f, "  Hold     {pending}, expires in {} s", expires_in_ms / 1000)
    }
}
