//! `profile`.

use jawb_protocol::Result;
use jawb_protocol::commands::{ProfileCreate, ProfileDelete, ProfileInfo, ProfileList, ProfileUse, Profiles};
use jawb_store::{DEFAULT_PROFILE, Store};

use crate::call::Call;
use crate::handler::Handler;
use crate::names::name_of;

fn list(call: &Call, store: &Store) -> Profiles {
    call.warn_if_unsaved(store);
    let (chosen, tabs) = (store.chosen(&call.caller.owner.name()), call.daemon.fleet.tabs());
    let info = |name: String| ProfileInfo {
        current: name == chosen,
        tabs: tabs.iter().filter(|tab| tab.session.profile() == Some(&name)).count(),
        name,
    };
    Profiles { profiles: store.profiles().into_iter().map(info).collect(), deleted: None }
}

impl Handler for ProfileList {
    async fn run(self, call: &Call) -> Result<Profiles> {
        Ok(list(call, &*call.store().await?))
    }
}

impl Handler for ProfileCreate {
    async fn run(self, call: &Call) -> Result<Profiles> {
        let name = name_of("profile", &self.name, "")?;
        let store = call.store().await?;
        store.create_profile(&name)?;
        Ok(list(call, &store))
    }
}

impl Handler for ProfileUse {
    async fn run(self, call: &Call) -> Result<Profiles> {
        let name = name_of("profile", &self.name, "")?;
        let store = call.store().await?;
        store.choose(&call.caller.owner.name(), &name)?;
        Ok(list(call, &store))
    }
}

impl Handler for ProfileDelete {
    async fn run(self, call: &Call) -> Result<Profiles> {
        let name = name_of("profile", &self.name, "")?;
        let store = call.store().await?;
        if name == DEFAULT_PROFILE {
            // The store refuses this, and no tab must be closed first.
            store.delete_profile(&name)?;
        } else {
            call.daemon.fleet.end_profile(&name, || store.delete_profile(&name)).await?;
        }
        Ok(Profiles { deleted: Some(name), ..list(call, &store) })
    }
}
