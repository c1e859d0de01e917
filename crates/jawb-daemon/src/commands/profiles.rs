//! `profile`.

use jawb_protocol::commands::{ProfileCreate, ProfileDelete, ProfileInfo, ProfileList, ProfileUse, Profiles};
use jawb_protocol::{Class, Result};
use jawb_store::{DEFAULT_PROFILE, Store};

use crate::call::Call;
use crate::pipeline::Handler;
use crate::vault::name_of;

fn list(call: &Call, store: &Store) -> Profiles {
    call.warn_if_unsaved(store);
    let (chosen, tabs) = (store.chosen(&call.caller.agent), call.daemon.fleet.tabs());
    let info = |name: String| ProfileInfo {
        current: name == chosen,
        tabs: tabs.iter().filter(|tab| tab.session.profile() == Some(&name)).count(),
        name,
    };
    Profiles { profiles: store.profiles().into_iter().map(info).collect(), deleted: None }
}

impl Handler for ProfileList {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Profiles> {
        Ok(list(call, &*call.store().await?))
    }
}

impl Handler for ProfileCreate {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Profiles> {
        let (name, store) = (name_of("profile", &self.name, "")?, call.store().await?);
        store.create_profile(&name).map(|()| list(call, &store))
    }
}

impl Handler for ProfileUse {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Profiles> {
        let (name, store) = (name_of("profile", &self.name, "")?, call.store().await?);
        store.choose(&call.caller.agent, &name).map(|()| list(call, &store))
    }
}

impl Handler for ProfileDelete {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Profiles> {
        let (name, store) = (name_of("profile", &self.name, "")?, call.store().await?);
        match name == DEFAULT_PROFILE {
            // The store refuses it, whatever tabs are open.
            true => store.delete_profile(&name)?,
            false => call.daemon.fleet.end_profile(&name, || store.delete_profile(&name)).await?,
        }
        Ok(Profiles { deleted: Some(name), ..list(call, &store) })
    }
}
