//! Looking at a page.

use jawb_browser::Tab;
use jawb_protocol::commands::{Image, Observe, Read, Reading, Screenshot};
use jawb_protocol::{Class, Code, Error, Observation, Result};

use super::tabs::tab_for;
use crate::fleet::Place;
use crate::gate;
use crate::pipeline::{Call, Handler};

fn check_element(url: Option<&str>, element: Option<u32>) -> Result<()> {
    let error = || {
        Error::new(Code::Usage, "an id belongs to a page that is already open", "Give a URL or --element, not both.")
    };
    (url.is_none() || element.is_none()).then_some(()).ok_or_else(error)
}

impl Handler for Observe {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Observation> {
        check_element(self.url.as_deref(), self.element)?;
        let Some(url) = &self.url else {
            let tab = call.tab().await?;
            let observation = tab.observe(&self, &call.job).await?;
            gate::look(&call.daemon, &tab, false).await;
            return Ok(observation);
        };
        let (go, tab, mut new) = tab_for(call, url, Place::Profile).await?;
        let observation = gate::navigate(call, &tab, go, tab.observe(&self, &call.job)).await?;
        new.keep(&tab);
        Ok(observation)
    }

    fn from_memory(tab: &Tab) -> Option<Observation> {
        Some(tab.last_observation())
    }
}

impl Handler for Read {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Reading> {
        check_element(self.url.as_deref(), self.element)?;
        let Some(url) = &self.url else { return call.tab().await?.read(&self, &call.job).await };
        let (go, tab, _closes) = tab_for(call, url, Place::Profile).await?;
        gate::navigate(call, &tab, go, tab.read(&self, &call.job)).await
    }
}

impl Handler for Screenshot {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Image> {
        call.tab().await?.screenshot(&self, &call.job).await
    }
}
