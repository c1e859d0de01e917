//! `scroll`. A native scroller is moved directly. A widget that scrolls itself gets real wheel events.

use std::time::Duration;

use futures_util::future::try_join_all;
use jawb_protocol::commands::Direction;
use jawb_protocol::{Reason, Result, Warning, hint};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::aim::Point;
use crate::tab::{Node, World};
use crate::{Job, Tab};

/// Some widgets count the wheel's notches and ignore their size, so a distance is sent as notches of this many pixels.
const NOTCH: f64 = 100.0;
/// On the way to the top or the bottom, the wheel is turned by this many long notches at a time.
const FAR_NOTCHES: usize = 8;
const FAR_NOTCH: f64 = 10_000.0;
const TO_REACH_THE_END: Duration = Duration::from_secs(5);

/// Where to turn the wheel, as `wheelSpot` in `wheel.js` reports it.
#[derive(Deserialize)]
struct WheelSpot {
    #[serde(flatten)]
    point: Point,
    /// The size of the widget's visible part.
    width: f64,
    height: f64,
    /// Whether the widget's content is not in this document, as on a canvas. Only a picture shows that it has moved.
    opaque: bool,
}

/// What a turn of the wheel did.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Turn {
    /// The widget shows something else now.
    Moved,
    /// The widget let the wheel through to a native scroller around it.
    Native,
    /// The widget took the wheel, and nothing moved.
    Taken,
    Ignored,
}

impl Tab {
    pub(super) async fn scroll(&self, node: Option<Node>, direction: Direction, job: &Job) -> Result<()> {
        let world = self.world_for(node).await?;
        let args = json!([node.map(|node| node.key), direction]);
        let spot: Option<WheelSpot> = self.ask(&world, "wheelSpot", args.clone()).await?;
        let turn = match spot {
            Some(spot) => self.unless_leaving(self.scroll_by_wheel(&world, spot, direction, job)).await?,
            None => Some(Turn::Ignored),
        };
        let has_moved = match turn {
            None | Some(Turn::Moved) => true,
            Some(Turn::Native) if is_far(direction) => self.ask::<bool>(&world, "scroll", args).await.map(|_| true)?,
            Some(Turn::Native) => true,
            Some(Turn::Taken) => false,
            Some(Turn::Ignored) => self.ask(&world, "scroll", args).await?,
        };
        if !has_moved {
            job.warn(Warning::no_change("nothing moved: it scrolls no further that way"));
        }
        Ok(())
    }

    async fn scroll_by_wheel(&self, world: &World, spot: WheelSpot, direction: Direction, job: &Job) -> Result<Turn> {
        let WheelSpot { point, width, height, opaque } = spot;
        let point = match self.in_main_frame(world, point).await {
            Err(error) if error.has_reason(Reason::Covered) || error.has_reason(Reason::Unreachable) => {
                return Ok(Turn::Ignored);
            }
            point => point?,
        };
        let events = wheel_events(&point, direction, width, height);
        let pictured = opaque.then_some([point.x - width / 2.0, point.y - height / 2.0, width, height]);
        let first = self.turn_wheel(world, &events, direction, pictured).await?;
        if first == Turn::Moved && is_far(direction) {
            let give_up = job.patience(TO_REACH_THE_END);
            while self.turn_wheel(world, &events, direction, pictured).await? == Turn::Moved {
                if Instant::now() >= give_up {
                    let advice = hint!["it has not reached its end yet; repeat ", command("scroll"), " to go on"];
                    job.warn(Warning::truncated(advice));
                    break;
                }
            }
        }
        Ok(first)
    }

    /// Sends `events`, and tells what they did. A change to the pixels in the area `pictured` counts as a move.
    async fn turn_wheel(
        &self,
        world: &World,
        events: &[Value],
        direction: Direction,
        pictured: Option<[f64; 4]>,
    ) -> Result<Turn> {
        let before = match pictured {
            Some(area) => Some(self.picture_of(area).await?),
            None => None,
        };
        self.ask::<()>(world, "watchWheel", json!([direction])).await?;
        let sending = events.iter().map(|event| self.call::<IgnoredAny>("Input.dispatchMouseEvent", event.clone()));
        try_join_all(sending.collect::<Vec<_>>()).await?;
        let turn = self.ask(world, "wheelOutcome", json!([])).await?;
        match pictured {
            Some(area)
                if matches!(turn, Turn::Taken | Turn::Ignored) && Some(self.picture_of(area).await?) != before =>
            {
                Ok(Turn::Moved)
            }
            _ => Ok(turn),
        }
    }
}

fn is_far(direction: Direction) -> bool {
    matches!(direction, Direction::Top | Direction::Bottom)
}

/// The events that scroll a widget of this size by most of a screen, or a long way towards its top or its bottom.
fn wheel_events(point: &Point, direction: Direction, width: f64, height: f64) -> Vec<Value> {
    let is_sideways = matches!(direction, Direction::Left | Direction::Right);
    let (count, size) = if is_far(direction) {
        (FAR_NOTCHES, FAR_NOTCH)
    } else {
        let distance = 0.8 * if is_sideways { width } else { height };
        let count = (distance / NOTCH).ceil().max(1.0);
        (count as usize, (distance / count).round())
    };
    let delta = if matches!(direction, Direction::Up | Direction::Top | Direction::Left) { -size } else { size };
    let (delta_x, delta_y) = if is_sideways { (delta, 0.0) } else { (0.0, delta) };
    vec![json!({ "type": "mouseWheel", "x": point.x, "y": point.y, "deltaX": delta_x, "deltaY": delta_y }); count]
}
