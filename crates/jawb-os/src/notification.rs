//! A notification on the desktop. Only Linux has one so far, through the session's D-Bus.

/// Shows a notification until `ended` resolves, and returns whether the person clicked it before that.
///
/// `title` is plain text. A desktop may read `body` as markup, so it is a constant.
#[cfg(target_os = "linux")]
pub async fn notify(title: &str, body: &'static str, ended: impl Future<Output = ()>) -> bool {
    use std::collections::HashMap;

    use futures_util::StreamExt;

    const SERVICE: &str = "org.freedesktop.Notifications";
    const NEVER_EXPIRES: i32 = 0;

    let show = async {
        let bus = zbus::Connection::session().await?;
        let desktop = zbus::Proxy::new(&bus, SERVICE, "/org/freedesktop/Notifications", SERVICE).await?;
        let mut clicks = desktop.receive_signal("ActionInvoked").await?;
        let hints = HashMap::<&str, zbus::zvariant::Value>::new();
        let notification = ("jawb", 0_u32, "", title, body, vec!["default", "Open"], hints, NEVER_EXPIRES);
        let id: u32 = desktop.call("Notify", &notification).await?;
        let clicked = async {
            while let Some(click) = clicks.next().await {
                if click.body().deserialize::<(u32, &str)>().is_ok_and(|(clicked, _)| clicked == id) {
                    return true;
                }
            }
            false
        };
        let was_clicked = tokio::select! {
            was_clicked = clicked => was_clicked,
            () = ended => false,
        };
        desktop.call_noreply("CloseNotification", &id).await?;
        zbus::Result::Ok(was_clicked)
    };
    // A machine without a desktop has nobody to notify.
    show.await.unwrap_or(false)
}

/// Shows nothing. On these systems the verifier's own dialog tells of a hold.
#[cfg(not(target_os = "linux"))]
pub async fn notify(_title: &str, _body: &'static str, _ended: impl Future<Output = ()>) -> bool {
    false
}
