//! Reads a file, or downloads it over HTTPS.

use std::io::Read;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Clearance, EgressCheck};
use jawb_sdk::protocol::text::{excerpt, line};
use jawb_sdk::protocol::{Code, Error, Reason, Result, VERSION};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use url::{Host, Url};

const MOST_REDIRECTS: usize = 5;

pub struct Fetcher<'a> {
    /// The daemon whose egress rules each address must pass.
    pub client: Option<&'a Client>,
    /// Whether plain HTTP will do for a server on this machine, as a local npm registry is.
    pub allows_plain_loopback: bool,
    /// For each request.
    pub timeout: Duration,
}

/// A package, and a source that names exactly that package.
pub struct Fetched {
    pub archive: Vec<u8>,
    pub source: String,
}

/// The system's roots, and those that the daemon trusts for the server of `clearance`, in DER.
pub fn trusted_certificates(clearance: Option<&Clearance>) -> Vec<Vec<u8>> {
    let local = clearance.iter().flat_map(|own| &own.certificates).flat_map(|own| BASE64_STANDARD.decode(own));
    rustls_native_certs::load_native_certs().certs.into_iter().map(|own| own.to_vec()).chain(local).collect()
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

fn failed(source: &str, cause: impl std::fmt::Display) -> Error {
    let message = line(&format!("cannot fetch {}: {cause}", excerpt(source)));
    Error::new(Code::Navigation, message, "Check the address and the network.").with_reason(Reason::FetchFailed)
}

pub fn is_address(source: &str) -> bool {
    source.contains("://")
}

impl Fetcher<'_> {
    fn agent(&self, url: &Url) -> Result<ureq::Agent> {
        let clearance = self.client.map(|client| client.run(&EgressCheck { url: url.to_string() })).transpose()?;
        let all = trusted_certificates(clearance.as_ref());
        let roots: Vec<_> = all.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
        #[expect(
            deprecated,
            reason = "it lacks post-quantum key exchange, and the one that has it needs CMake to build"
        )]
        let provider = tokio_rustls::rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(provider.into()).build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| clearance.is_none_or(|own| !own.loopback)))
            .user_agent(format!("jawb/{VERSION}"))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(self.timeout));
        Ok(config.build().into())
    }

    fn takes_scheme_of(&self, url: &Url) -> bool {
        url.scheme() == "https" || (url.scheme() == "http" && self.allows_plain_loopback && is_loopback(url))
    }

    fn download(&self, source: &str, accept: &str) -> Result<Option<Box<dyn Read>>> {
        let mut next = Url::parse(source).ok();
        for _ in 0..=MOST_REDIRECTS {
            let url = next.filter(|url| self.takes_scheme_of(url) && url.username().is_empty()).ok_or_else(|| {
                let message = format!(
                    "{} is not HTTPS, has a user, or redirects to what is not HTTPS",
                    excerpt(source.rsplit('@').next().unwrap_or_default())
                );
                Error::new(Code::Usage, message, "Give an https:// address, or download it and use --file. For a git repository, put git+ before its address.")
                    .with_reason(Reason::NotHttps)
            })?;
            let response = self.agent(&url)?.get(url.as_str()).header("accept", accept).call();
            let response = response.map_err(|error| failed(source, error))?;
            let location = response.headers().get("location").and_then(|own| own.to_str().ok());
            match (response.status().as_u16(), location) {
                (200..300, _) => return Ok(Some(Box::new(response.into_body().into_reader()))),
                (300..400, Some(location)) => next = url.join(location).ok(),
                (404 | 410, _) => return Ok(None),
                (status, _) => return Err(failed(source, format!("HTTP {status}"))),
            }
        }
        Err(failed(source, "it redirects more than 5 times"))
    }

    /// Up to `most` bytes of the media type `accept`, or `None` if nothing is there.
    pub fn look(&self, source: &str, accept: &str, most: usize) -> Result<Option<Vec<u8>>> {
        let unreadable = |error: std::io::Error| match is_address(source) {
            true => failed(source, error),
            false => Error::new(Code::Usage, line(&format!("cannot read {source}: {error}")), "Check the path."),
        };
        let reader = match is_address(source) {
            true => self.download(source, accept)?,
            false if std::path::Path::new(source).exists() => {
                Some(Box::new(std::fs::File::open(source).map_err(unreadable)?) as _)
            }
            false => None,
        };
        let (Some(reader), mut bytes) = (reader, Vec::new()) else { return Ok(None) };
        if reader.take(most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)? > most {
            let message = format!("{} is larger than {} KB", excerpt(source), most >> 10);
            return Err(Error::new(Code::Limit, message, "Tell its maker."));
        }
        Ok(Some(bytes))
    }

    pub fn get(&self, source: &str, most: usize) -> Result<Vec<u8>> {
        let missing =
            || Error::new(Code::NotFound, format!("there is nothing at {}", excerpt(source)), "Check its spelling.");
        self.look(source, "*/*", most)?.ok_or_else(missing)
    }
}
