//! The two routes that send server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use jawb_browser::Tab;
use jawb_protocol::commands::{Desk, DeskTab, EndedHold};
use serde::Serialize;

use crate::daemon::Daemon;
use crate::hold::ending_of;
use crate::state::holds::Held;
use crate::state::owner::Owner;

const MOST_ENDED: usize = 12;

/// Each step of the trace. A reader that falls too far behind is cut off, so it never silently misses a step.
pub async fn events(State(daemon): State<Arc<Daemon>>) -> Response {
    let steps = stream::unfold(daemon.trace.follow(), async |mut steps| {
        let step = steps.recv().await.ok()?;
        Some((event(&step), steps))
    });
    until_stopped(daemon, stream::iter([": jawb\n\n".to_owned()]).chain(steps))
}

/// What the desktop app shows, at each change of a hold and every second. While it is read, a device counts as online.
pub async fn desk(State(daemon): State<Arc<Daemon>>) -> Response {
    let online = daemon.desk.device_online();
    daemon.holds.begin_showing();
    let mut holds = daemon.holds.changes();
    holds.mark_changed();
    let reader = (daemon.clone(), online, holds, daemon.desk.changes());
    let states = stream::unfold(reader, async |(daemon, online, mut holds, mut handovers)| {
        tokio::select! {
            _ = holds.changed() => {}
            _ = handovers.changed() => {}
            () = tokio::time::sleep(Duration::from_secs(1)) => {}
        }
        let state = daemon.masks.conceal_answer(desk_now(&daemon)).ok()?;
        Some((event(&state), (daemon, online, holds, handovers)))
    });
    until_stopped(daemon, states)
}

fn desk_now(daemon: &Daemon) -> Desk {
    let tabs = daemon.fleet.tabs_for(&Owner::default()).iter().map(|tab| desk_tab(daemon, tab)).collect();
    let (holds, ended) = daemon.holds.open_and_ended(MOST_ENDED);
    let describe = |held: Arc<Held>| {
        let (ending, outcome) = ending_of(&held, &held.known_outcome()?);
        Some(EndedHold { hold: held.record(), ending, outcome: daemon.masks.redact(&outcome) })
    };
    Desk { holds, tabs, last_step: daemon.trace.last_step(), ended: ended.into_iter().filter_map(describe).collect() }
}

fn desk_tab(daemon: &Daemon, tab: &Tab) -> DeskTab {
    let handover = daemon.desk.handover(tab);
    DeskTab {
        info: tab.info(),
        agent: daemon.fleet.owner_of(tab).map(|owner| owner.name()).filter(|name| !name.is_empty()),
        handoff: handover
            .as_ref()
            .filter(|handover| handover.tab == tab.id)
            .and_then(|handover| handover.reason.clone()),
        taken: handover.filter(|handover| handover.is_taken).map(|handover| handover.tab),
    }
}

fn event(data: &impl Serialize) -> String {
    format!("data: {}\n\n", serde_json::json!(data))
}

fn until_stopped(daemon: Arc<Daemon>, events: impl Stream<Item = String> + Send + 'static) -> Response {
    let events = events.take_until(async move { daemon.shutdown.port_closed().await });
    ([(CONTENT_TYPE, "text/event-stream")], Body::from_stream(events.map(Ok::<_, Infallible>))).into_response()
}
