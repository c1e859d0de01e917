//! Answers the browser's questions with the policy.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_browser::{Guard, Request};
use jawb_protocol::Result;
use jawb_protocol::facts::Field;
use tokio::net::TcpStream;

use crate::egress::Egress;

pub struct PolicyGuard {
    pub egress: Arc<Egress>,
}

impl Guard for PolicyGuard {
    fn request(&self, request: &Request) -> Result<()> {
        self.egress.check_url(&request.url)
    }

    fn connect(&self, host: String, port: u16) -> BoxFuture<'static, Result<TcpStream>> {
        let egress = self.egress.clone();
        async move { egress.connect(&host, port).await }.boxed()
    }

    fn own_port(&self, port: u16, listening: bool) {
        self.egress.own_port(port, listening);
    }

    fn is_secret(&self, field: &Field) -> bool {
        jawb_policy::field::kind(field).is_secret()
    }
}
