//! A static web server on loopback that can be told to misbehave, and a small collection for it to serve.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use railcart::share::collection::Index;

use crate::workspace::{Workspace, stored};

#[derive(Clone)]
pub enum Fault {
    Status(u16),
    Redirect(String),
    /// Hangs up half way through.
    Cut,
    /// Sends half, and then nothing until the client gives up.
    Stall,
    /// Sends a byte now and then.
    Drip,
    /// Sends these bytes in place of the file.
    Swap(Vec<u8>),
    /// Sends spaces for as long as they are taken, with no length given.
    Endless,
}

#[derive(Default)]
struct State {
    /// For the paths that start with some text.
    fault: Option<(String, Fault)>,
    requests: Vec<String>,
    is_closed: bool,
}

pub struct Server {
    /// It ends in a slash.
    pub url: String,
    address: std::net::SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start(root: PathBuf) -> Server {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let (address, shared) = (listener.local_addr().unwrap(), state.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !shared.lock().unwrap().is_closed) {
                let (root, state) = (root.clone(), shared.clone());
                thread::spawn(move || answer(stream, &root, &state));
            }
        });
        Server { url: format!("http://{address}/"), address, state }
    }

    pub fn break_at(&self, path_start: &str, fault: Fault) {
        self.state.lock().unwrap().fault = Some((path_start.to_owned(), fault));
    }

    pub fn mend(&self) {
        self.state.lock().unwrap().fault = None;
    }

    /// The paths asked for since the last call.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.lock().unwrap().is_closed = true;
        TcpStream::connect(self.address).ok();
    }
}

fn answer(mut stream: TcpStream, root: &Path, state: &Mutex<State>) -> std::io::Result<()> {
    let head: Vec<String> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/")[1..].to_owned();
    // A test that has seen the request may mend the server, so its fault is settled first.
    let fault =
        state.lock().unwrap().fault.clone().filter(|(start, _)| path.starts_with(start)).map(|(_, fault)| fault);
    state.lock().unwrap().requests.push(path.clone());
    let (status, body) = match (&fault, fs::read(root.join(&path))) {
        (Some(Fault::Status(status)), _) => (*status, Vec::new()),
        (Some(Fault::Redirect(_)), _) => (302, Vec::new()),
        (Some(Fault::Swap(bytes)), _) => (200, bytes.clone()),
        (_, Ok(bytes)) => (200, bytes),
        (_, Err(_)) => (404, Vec::new()),
    };
    write!(stream, "HTTP/1.1 {status} Whatever\r\nConnection: close\r\n")?;
    match &fault {
        Some(Fault::Redirect(to)) => write!(stream, "Location: {to}\r\n")?,
        Some(Fault::Endless) => {
            stream.write_all(b"\r\n")?;
            loop {
                stream.write_all(&[b' '; 1 << 16])?;
            }
        }
        _ => {}
    }
    write!(stream, "Content-Length: {}\r\n\r\n", body.len())?;
    if matches!(fault, Some(Fault::Drip)) {
        let pause = |()| thread::sleep(std::time::Duration::from_millis(50));
        return body.chunks(1).try_for_each(|byte| stream.write_all(byte).map(pause));
    }
    stream.write_all(&body[..body.len() / if matches!(fault, Some(Fault::Cut | Fault::Stall)) { 2 } else { 1 }])?;
    if matches!(fault, Some(Fault::Stall)) {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}

/// Counts how often it has been started, and then a frame at a time.
pub const COUNTER: &str = r#"
plays = (load_data() or 0) + 1
save_data(plays)
trace("play " .. plays)
function _update() x = (x or 0) + (btn("right") and 2 or 1) end
function _draw() cls(TEAL) circfill(x, 100, 60, YELLOW) end"#;

pub const ID: &str = "id = '0123456789abcdef0123456789abcdef'";

/// In `carts`: Apple Run, Café Siding, Mole Hunt and Zebra Duel.
pub fn curated() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("carts/collection.toml", "title = 'Branch Line'\ndescription = 'Small games.'\ntest_frames = 4");
    workspace.write("carts/cafe.cart", stored("version-1/packed.cart"));
    let carts = [
        ("apple", "Apple Run", "Zed", "tags = ['arcade', 'fruit']", COUNTER),
        ("more/mole", "Mole Hunt", "Ann", "tags = ['arcade']", "function _update() x = mouse() end"),
        ("zebra", "Zebra Duel", "Bob", "players = 4\ndescription = 'No apples.'", "function _update() btn(0, 3) end"),
    ];
    for (folder, title, author, more, source) in carts {
        let about = format!("{ID}\ntitle = '{title}'\nauthor = '{author}'\nlicence = 'CC-BY-4.0'\n{more}");
        workspace.write(&format!("carts/{folder}/cart.toml"), about);
        workspace.write(&format!("carts/{folder}/main.lua"), source);
    }
    workspace
}

impl Workspace {
    /// Builds `carts` into `site`, and gives what was printed.
    #[track_caller]
    pub fn publish(&self) -> String {
        self.succeed(&["collection", "build", "carts", "-o", "site"]).out
    }

    pub fn index(&self) -> Index {
        Index::read(&self.read("site/index.json")).unwrap()
    }
}

/// The curated carts, published, served and added.
pub fn served() -> (Workspace, Server) {
    let workspace = curated();
    workspace.publish();
    let server = Server::start(workspace.path("site"));
    workspace.succeed(&["collection", "add", &server.url]);
    (workspace, server)
}
