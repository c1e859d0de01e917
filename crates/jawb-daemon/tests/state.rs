//! What the daemon's state does in cases that no test from outside can bring about.

use jawb_daemon::for_tests::{Cancels, GateState, Owner};
use jawb_protocol::TabId;

/// `media ID --allow-local-network` has a turn in the page's tab, and within that one in a tab that fetches the file.
#[test]
fn a_command_that_uses_two_tabs_leaves_the_local_network_permitted_in_neither() {
    let state = GateState::default();
    let [page, fetching, bystander] = ["t_1", "t_2", "t_3"].map(|id| TabId::from(id.to_owned()));
    let permitted = || [&page, &fetching, &bystander].map(|tab| state.may_reach_local_network(tab));

    let page_permit = state.permit_local_network(&page);
    let fetching_permit = state.permit_local_network(&fetching);
    assert_eq!(permitted(), [true, true, false]);
    drop(fetching_permit);
    assert_eq!(permitted(), [true, false, false]);
    drop(page_permit);
    assert_eq!(permitted(), [false, false, false]);
}

/// `wait` lets the tab's next command begin, so two commands can have a permit in one tab.
#[test]
fn the_local_network_is_permitted_until_the_last_of_a_tabs_commands_ends() {
    let (state, tab) = (GateState::default(), TabId::from("t_1".to_owned()));
    let earlier = state.permit_local_network(&tab);
    let later = state.permit_local_network(&tab);
    drop(earlier);
    assert!(state.may_reach_local_network(&tab));
    drop(later);
    assert!(!state.may_reach_local_network(&tab));
}

#[test]
fn a_cancel_ends_the_running_call_or_the_one_that_it_overtook_and_no_other() {
    let (cancels, owner) = (Cancels::default(), Owner::default());
    let running = cancels.register(&owner, "a");
    let of_another_agent = cancels.register(&Owner::Agent("other".into()), "a");
    cancels.cancel(&owner, "a");
    assert!(*running.borrow() && !*of_another_agent.borrow());
    assert!(!*cancels.register(&owner, "a").borrow());

    cancels.cancel(&owner, "b");
    assert!(*cancels.register(&owner, "b").borrow());
    assert!(!*cancels.register(&owner, "b").borrow());
}
