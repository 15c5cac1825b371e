//! Does the shelf's requests: on threads, so that no frame waits for a server or a disk.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Collections, Download, locate};
use crate::cart::{Origin, Result};
use crate::host::carts;
use crate::host::home::Home;
use crate::host::with_main_stack;
use crate::share::collection::{Address, Index, Inputs, Name};
use crate::shell::{Depot, Held, Labels, News, Request, Stock};

pub struct Workers {
    clerk: Arc<Clerk>,
    news: Receiver<News>,
    /// For requests that only touch the disk, which are done in order. Without it, all are done at once.
    in_order: Option<Sender<Request>>,
}

struct Clerk {
    collections: Collections,
    home: Home,
    /// Held from looking at the cache until the news of it is sent, so that older news never follows newer.
    news: Mutex<Sender<News>>,
}

impl Workers {
    /// For runs with no window: each request is done before the next frame, so a script always sees the same.
    pub fn headless(collections: Collections) -> Workers {
        let (sender, news) = channel();
        let clerk = Arc::new(Clerk { home: Home(collections.home.clone()), collections, news: Mutex::new(sender) });
        Workers { clerk, news, in_order: None }
    }

    pub fn in_background(collections: Collections) -> Workers {
        let (workers, (sender, requests)) = (Workers::headless(collections), channel());
        let clerk = workers.clerk.clone();
        let thread = with_main_stack().spawn(move || requests.into_iter().for_each(|request| clerk.serve(request)));
        Workers { in_order: thread.is_ok().then_some(sender), ..workers }
    }
}

impl Depot for Workers {
    fn ask(&mut self, request: Request) {
        let clerk = self.clerk.clone();
        match (&self.in_order, &request) {
            (None, _) => clerk.serve(request),
            // Each has a thread, so a stalled server holds up nothing else. The shelf asks for only a few at a time.
            (_, Request::Add(_) | Request::Update(_) | Request::Download(..) | Request::Label(..)) => {
                with_main_stack().spawn(move || clerk.serve(request)).expect("a thread starts");
            }
            (Some(in_order), _) => _ = in_order.send(request),
        }
    }

    fn news(&mut self) -> Option<News> {
        self.news.try_recv().ok()
    }
}

impl Clerk {
    fn serve(&self, request: Request) {
        let collections = &self.collections;
        match request {
            Request::Open => {
                self.tell_library(Ok(()));
                for address in collections.library().unwrap_or_default().collections {
                    // If its cache has been lost, the next update mends that.
                    self.tell(|| self.stock(&address, collections.index(&address).unwrap_or_default()));
                }
            }
            Request::Add(typed) => {
                let added = locate(&typed).and_then(|address| {
                    let index = collections.add(&address)?;
                    self.tell_library(Ok(()));
                    self.tell(|| self.stock(&address, index));
                    Ok(address)
                });
                self.tell(|| News::Added(added));
            }
            Request::Update(address) => {
                let updated = collections.update(&address).map(|index| self.tell(|| self.stock(&address, index)));
                self.tell(|| News::Updated(address, updated));
            }
            Request::Remove(address) => self.tell_library(collections.remove(&address)),
            Request::Download(address, entry, transfer) => {
                let downloaded = collections.download(&address, &entry, &mut |bytes| {
                    transfer.bytes.store(bytes, Ordering::Relaxed);
                    !transfer.is_stopped.load(Ordering::Relaxed)
                });
                self.tell_held(&address, &entry.name);
                if !transfer.is_stopped.load(Ordering::Relaxed) {
                    self.tell(|| News::Downloaded(address.origin(&entry.name), downloaded.map(drop)));
                }
            }
            Request::Discard(address, name) => {
                collections.discard(&address, &name);
                self.tell_held(&address, &name);
            }
            Request::Favourite(origin, is_favourite) => self.tell_library(collections.change_library(|library| {
                library.favourites.remove(&origin.to_string());
                library.favourites.extend(is_favourite.then(|| origin.to_string()));
            })),
            Request::Label(address, hash) => {
                let labels = collections.label(&address, hash).ok().map(|label| Labels::of(&label));
                self.tell(|| News::Label(hash, labels));
            }
            Request::Inputs(origin) => {
                let inputs = self.home.open(&origin).map(|opened| Inputs::of(&opened.cart)).unwrap_or_default();
                self.tell(|| News::Inputs(origin, inputs));
            }
        }
    }

    fn tell(&self, news: impl FnOnce() -> News) {
        let sender = self.news.lock().unwrap_or_else(PoisonError::into_inner);
        // The shelf may have closed by then.
        sender.send(news()).ok();
    }

    /// After a change to it, which may have failed.
    fn tell_library(&self, change: Result<()>) {
        self.tell(|| self.collections.library().map_or_else(News::Trouble, News::Library));
        change.unwrap_or_else(|error| self.tell(|| News::Trouble(error)));
    }

    fn tell_held(&self, address: &Address, name: &Name) {
        self.tell(|| {
            let download = self.collections.downloads(address).remove(name);
            News::Held(
                address.origin(name),
                download.map(|download| Box::new(self.held(address.origin(name), download))),
            )
        });
    }

    fn held(&self, origin: Origin, Download { hash, path }: Download) -> Held {
        Held { listing: self.home.listing(origin, carts::read_header(&Origin::Local(path))), hash }
    }

    fn stock(&self, address: &Address, index: Index) -> News {
        let held = |(name, download): (Name, Download)| (name.clone(), self.held(address.origin(&name), download));
        let downloads = self.collections.downloads(address).into_iter().map(held).collect();
        News::Stock(Box::new(Stock::new(address.clone(), index, downloads)))
    }
}
