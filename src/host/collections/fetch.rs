//! Reading a collection's files, from a web server or a folder. This is all of the console's use of the network.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error};
use url::{Host, Url};

use crate::cart::text::quoted;
use crate::cart::{CartError, Result, refuse};
use crate::host::files::failed;
use crate::share::collection::{Address, INDEX_FILE};

const MOST_REDIRECTS: usize = 5;
const CHUNK_BYTES: usize = 64 * 1024;
const SLOWEST_BYTES_PER_SECOND: u64 = 1024;

/// Hears how many bytes have come so far, and says whether to go on.
pub type Progress<'a> = &'a mut dyn FnMut(usize) -> bool;

/// Understands what a user typed: a web address, with or without its `https://`, or a folder.
pub fn locate(typed: &str) -> Result<Address> {
    // A path that is copied from a file manager may come in quotes.
    let typed = typed.trim().trim_matches('"');
    if let Some((home, rest)) = std::env::home_dir().zip(typed.strip_prefix("~/")) {
        return locate(&home.join(rest).to_string_lossy());
    }
    let is_here = Path::new(typed).exists();
    let host = typed.split(['/', '\\']).next().unwrap_or_default();
    match typed {
        "" => refuse!("the collection's address is missing"),
        _ if typed.contains("://") => Address::web(typed),
        _ if !is_here && host.trim_start_matches('.').contains('.') => Address::web(&format!("https://{typed}")),
        _ => {
            let path = Path::new(typed).canonicalize().map_err(failed(Path::new(typed)))?;
            let folder = path.parent().filter(|_| path.ends_with(INDEX_FILE) || path.ends_with("index.html"));
            match folder.unwrap_or(&path) {
                folder if folder.to_str().is_some() => Ok(Address::Folder(folder.to_owned())),
                _ => Err(CartError::new("its name is not UTF-8").within(typed)),
            }
        }
    }
}

#[derive(Clone)]
pub struct Fetcher {
    agent: Agent,
    patience: Duration,
}

impl Fetcher {
    /// `patience` is how long a server may stay silent.
    pub fn new(patience: Duration) -> Fetcher {
        #[expect(
            deprecated,
            reason = "it lacks post-quantum key exchange, but builds quickly, and carts are no secret"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        // The system's certificates stay current, and include those of a school's or an office's proxy.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("Railcart/", env!("CARGO_PKG_VERSION")))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience));
        Fetcher { agent: config.build().into(), patience }
    }

    /// Reads a file of at most `room` bytes. `too_large` says what is wrong with a longer one.
    pub fn get(
        &self,
        address: &Address,
        file: &str,
        room: usize,
        too_large: &str,
        progress: Progress,
    ) -> Result<Vec<u8>> {
        let start = Instant::now();
        let opened = match address {
            Address::Web(url) => url.join(file).map_err(CartError::new).and_then(|url| self.open_url(url, room)),
            Address::Folder(folder) => open_file(&folder.join(file)),
        };
        let mut read = |(length, source): Source| {
            if length.is_some_and(|length| length > room as u64) {
                refuse!("{too_large}");
            }
            let (mut source, mut bytes, mut chunk) = (source, Vec::new(), vec![0; CHUNK_BYTES]);
            loop {
                match source.read(&mut chunk).map_err(|error| self.explain(error.into()))? {
                    0 => return Ok(bytes),
                    count => bytes.extend(&chunk[..count]),
                }
                if bytes.len() > room {
                    refuse!("{too_large}");
                } else if matches!(address, Address::Web(_)) && start.elapsed() > self.time_for(bytes.len()) {
                    refuse!("the server has stalled: it sends less than {SLOWEST_BYTES_PER_SECOND} bytes a second");
                } else if !progress(bytes.len()) {
                    refuse!("the download was stopped");
                }
            }
        };
        opened.and_then(&mut read).map_err(|error| error.within(file).within(address))
    }

    /// The longest that some bytes may take to come. Without it, a server could keep a download alive a byte at a time.
    fn time_for(&self, bytes: usize) -> Duration {
        2 * self.patience + Duration::from_secs(bytes as u64 / SLOWEST_BYTES_PER_SECOND)
    }

    fn open_url(&self, mut url: Url, room: usize) -> Result<Source> {
        for _ in 0..=MOST_REDIRECTS {
            let config = self.agent.get(url.as_str()).config().timeout_recv_body(Some(self.time_for(room)));
            // To a proxy, this machine's own address would mean the proxy.
            let config = if is_this_machine(&url) { config.proxy(None) } else { config };
            let response = config.build().call().map_err(|error| self.explain_call(error))?;
            let location = response.headers().get("location").and_then(|location| location.to_str().ok());
            match (response.status(), location.and_then(|location| url.join(location).ok())) {
                (status, Some(next)) if status.is_redirection() && Address::may_redirect(&url, &next) => url = next,
                (status, Some(next)) if status.is_redirection() => refuse!(
                    "the server redirects to {}, which you have not added. If you trust it, add that address instead",
                    quoted(next.join(".").unwrap_or(next).as_str())
                ),
                (status, _) if status == 200 => {
                    return Ok((response.body().content_length(), Box::new(response.into_body().into_reader())));
                }
                (status, _) => refuse!("the server answered {status}"),
            }
        }
        refuse!("the server redirects more than {MOST_REDIRECTS} times")
    }

    /// A name that cannot be looked up and a certificate that is refused both come as I/O errors.
    fn explain_call(&self, error: Error) -> CartError {
        let Error::Io(error) = error else { return self.explain(error) };
        match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(fault)) => {
                CartError::new(format!("this computer does not trust the server's certificate ({fault})"))
            }
            _ => CartError::new(format!(
                "the server cannot be reached ({}). Check the address and your connection",
                cause_of(error).cause
            )),
        }
    }

    fn explain(&self, error: Error) -> CartError {
        use ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
        CartError::new(match error {
            Error::Timeout(_) => format!("the server has stalled: it was given up on after {:?}", self.patience),
            Error::Io(error) if matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted) => {
                "the download was cut short".to_owned()
            }
            Error::Io(error) => return cause_of(error),
            error => error.to_string(),
        })
    }
}

/// How long it says it is, and its bytes.
type Source = (Option<u64>, Box<dyn Read>);

fn cause_of(error: io::Error) -> CartError {
    CartError::new(failed(Path::new(""))(error).cause)
}

fn open_file(path: &Path) -> Result<Source> {
    match path.metadata() {
        // Opening a pipe would wait for ever.
        Ok(metadata) if !metadata.is_file() => refuse!("this is not an ordinary file"),
        Ok(metadata) => Ok((Some(metadata.len()), Box::new(File::open(path).map_err(cause_of)?))),
        Err(error) if error.kind() == ErrorKind::NotFound && path.ends_with(INDEX_FILE) => {
            refuse!("there is no such file. \"railcart collection build\" makes a collection from a folder of carts")
        }
        Err(error) => Err(cause_of(error)),
    }
}

fn is_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
