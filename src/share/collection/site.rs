//! The pages of a collection's site. Every link is relative, so the site works at any address.
//!
//! All that comes from a cart or a curator goes through [`escape`], or reaches the page as JSON and `textContent`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;
use url::form_urlencoded;

use super::{Address, Controls, Entry, FileHash, Index};
use crate::cart::Credit;
use crate::cart::text::counted;
use crate::share::web::{self, PLAYER_FILES, escape};

const STYLE: &str = include_str!("../../../bios/site/site.css");
const SCRIPT: &str = include_str!("../../../bios/site/site.js");
const ICON: &str = include_str!("../../../bios/site/icon.svg");

/// The front page has this many carts in it, and its script adds the rest as they are scrolled to.
const FIRST_CARDS: usize = 48;
const SHOWN_TAGS: usize = 16;

/// All but the index and each cart's own files, with their paths.
pub fn shared_files(index: &Index) -> Vec<(String, Vec<u8>)> {
    let mut newest: Vec<&Entry> = index.carts.iter().collect();
    newest.sort_by_key(|entry| Reverse(entry.updated));
    let catalogue = catalogue(&newest);
    let texts = [
        ("site.css", STYLE.to_owned()),
        ("site.js", SCRIPT.to_owned()),
        ("icon.svg", ICON.to_owned()),
        ("index.html", gallery(index, &newest, FileHash::of(catalogue.as_bytes()))),
        ("catalogue.js", catalogue),
        ("all.html", list(index)),
    ];
    let player = PLAYER_FILES.map(|(name, bytes)| (format!("player/{name}"), bytes.to_vec()));
    player.into_iter().chain(texts.map(|(name, text)| (name.to_owned(), text.into_bytes()))).collect()
}

/// What the gallery searches. As a script, it also loads where the site is opened from a disk.
fn catalogue(entries: &[&Entry]) -> String {
    let row = |entry: &&Entry| {
        let Entry { name, title, author, description, tags, players, label, inputs, .. } = entry;
        let suits = Controls::ALL.iter().filter(|controls| controls.suit(*inputs)).map(|controls| controls.name());
        let (suits, label) = (suits.collect::<Vec<_>>(), label.map(FileHash::label_path));
        json!([name, title, author, description, tags, players, suits, label]).to_string()
    };
    format!("window.catalogue = [\n{}\n];\n", entries.iter().map(row).collect::<Vec<_>>().join(",\n"))
}

struct Page<'a> {
    /// Leads from the page to the top of the site.
    root: &'a str,
    title: &'a str,
    description: &'a str,
    body: String,
}

impl Page<'_> {
    fn html(&self, index: &Index) -> String {
        let Page { root, body, .. } = self;
        let [title, description, collection] = [self.title, self.description, &index.title].map(escape);
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<meta name="description" content="{description}">
<meta property="og:title" content="{title}">
<meta property="og:description" content="{description}">
<link rel="icon" href="{root}icon.svg">
<link rel="stylesheet" href="{root}site.css">
</head>
<body>
<header><a href="{root}index.html"><img src="{root}icon.svg" alt="" width="32" height="32"><bdi>{collection}</bdi></a></header>
<main>
{body}</main>
<footer>A collection of carts for Railcart, the fantasy console. <a href="{root}all.html">All carts from A to Z</a></footer>
<script src="{root}site.js" defer></script>
</body>
</html>
"#
        )
    }
}

/// With no entry, it is the pattern that the script fills in.
fn card(entry: Option<&Entry>) -> String {
    let [title, author] =
        [entry.map(|e| &e.title), entry.map(|e| &e.author)].map(|text| escape(text.map_or("", |t| t)));
    let page = entry.map(|entry| entry.name.page_path()).unwrap_or_default();
    let label = entry.and_then(|entry| entry.label).map_or("icon.svg".to_owned(), FileHash::label_path);
    format!(
        "<li><a href=\"{page}\"><img src=\"{label}\" alt=\"\" width=\"320\" height=\"200\" loading=\"lazy\">\
         <strong dir=\"auto\">{title}</strong><span dir=\"auto\">{author}</span></a></li>\n"
    )
}

fn tag_links<'a>(root: &str, tags: impl Iterator<Item = &'a String>) -> String {
    let link = |tag: &String| {
        let query: String = form_urlencoded::byte_serialize(format!("#{tag}").as_bytes()).collect();
        format!("<a href=\"{root}index.html?q={query}\">{}</a> ", escape(tag))
    };
    format!("<p class=\"tags\">{}</p>\n", tags.map(link).collect::<String>())
}

fn gallery(index: &Index, newest: &[&Entry], catalogue: FileHash) -> String {
    let mut counts = BTreeMap::<&String, usize>::new();
    index.carts.iter().flat_map(|entry| &entry.tags).for_each(|tag| *counts.entry(tag).or_default() += 1);
    let mut tags: Vec<_> = counts.into_iter().collect();
    tags.sort_by_key(|(_, count)| Reverse(*count));
    let tags = tag_links("", tags.into_iter().take(SHOWN_TAGS).map(|(tag, _)| tag));
    let cards: String = newest.iter().take(FIRST_CARDS).map(|entry| card(Some(entry))).collect();
    let (pattern, description, count) = (card(None), escape(&index.description), counted(index.carts.len(), "cart"));
    let links: String =
        index.suggests.iter().map(|other| list_link(&other.address.to_string(), &other.title, "")).collect();
    let others = if links.is_empty() { links } else { format!("<h2>Other collections</h2>\n<ul>\n{links}</ul>\n") };
    let body = format!(
        r#"<p class="lead" dir="auto">{description}</p>
<form role="search">
<input type="search" name="q" placeholder="Search titles, authors and #tags" aria-label="Search">
<select name="controls" aria-label="Controls"><option value="">Any input<option value="gamepad">Gamepad<option value="keyboard">Keyboard<option value="mouse">Mouse or touch</select>
<select name="players" aria-label="Players"><option value="">1+ players<option value="2">2+ players<option value="3">3+ players<option value="4">4 players</select>
<select name="sort" aria-label="Order"><option value="">Newest<option value="title">By title<option value="author">By author</select>
</form>
{tags}<p id="count" role="status">{count}</p>
<ul id="gallery">
{cards}</ul>
<button id="more" hidden>Show more</button>
<template id="card">{pattern}</template>
<aside>
<h2>Play these on your own console</h2>
<p>On Railcart's shelf, choose <em>Add a collection</em> and give it this page's address. Or run:</p>
<pre>railcart collection add <span id="address">ADDRESS</span></pre>
{others}</aside>
<script src="catalogue.js?{catalogue:.12}" defer></script>
"#,
        catalogue = catalogue.to_string()
    );
    Page { root: "", title: &index.title, description: &index.description, body }.html(index)
}

fn list_link(address: &str, text: &str, after: &str) -> String {
    let [address, text, after] = [address, if text.is_empty() { address } else { text }, after].map(escape);
    format!("<li><a href=\"{address}\"><bdi>{text}</bdi></a> <bdi>{after}</bdi></li>\n")
}

/// For search engines, and browsers that run no scripts.
fn list(index: &Index) -> String {
    let mut entries: Vec<&Entry> = index.carts.iter().collect();
    entries.sort_by_cached_key(|entry| super::search::plain(&entry.title));
    let links: String = entries.iter().map(|e| list_link(&e.name.page_path(), &e.title, &e.author)).collect();
    let body = format!("<h1>All carts</h1>\n<ul class=\"list\">\n{links}</ul>\n");
    Page { root: "", title: &index.title, description: &index.description, body }.html(index)
}

/// A cart's maker wrote the source, so it is a link only if it is a plain web address.
fn credit(credit: &Credit) -> String {
    let text = escape(&credit.to_string());
    match Address::web(&credit.source) {
        Ok(address) => format!("<a href=\"{}\" rel=\"nofollow ugc\">{text}</a>", escape(&address.to_string())),
        Err(_) => text,
    }
}

/// The page at [`Name::page_path`](super::Name::page_path), on which a cart is played.
pub fn cart_page(index: &Index, entry: &Entry) -> String {
    let (file, download) = (format!("../{}", entry.hash.cart_path()), format!("{}.cart", entry.name));
    let player = web::embed("../player", &file, &download);
    let [title, author, description] = [&entry.title, &entry.author, &entry.description].map(|text| escape(text));
    let byline = if author.is_empty() { author } else { format!(" <span>by <bdi>{author}</bdi></span>") };
    let facts = [
        ("Controls", escape(&entry.controls)),
        ("Players", if entry.players > 1 { format!("Up to {}", entry.players) } else { "1".to_owned() }),
        ("Licence", if entry.licence.is_empty() { "None given".to_owned() } else { escape(&entry.licence) }),
        ("Remix of", entry.remix_of.iter().map(credit).collect::<Vec<_>>().join("<br>")),
        (
            "Cart",
            format!("<a href=\"{file}\" download=\"{download}\">{download}</a>, {} KiB", entry.size.div_ceil(1024)),
        ),
    ];
    let given = facts.iter().filter(|(_, value)| !value.is_empty());
    let facts: String = given.map(|(name, value)| format!("<dt>{name}</dt><dd dir=\"auto\">{value}</dd>\n")).collect();
    let tags = tag_links("../", entry.tags.iter());
    let body = format!(
        r#"<article>
<p id="from-disk" hidden>A browser plays carts only from a web server. Upload this folder to one, or add the folder to Railcart's shelf.</p>
<div class="player">
{player}</div>
<h1><bdi>{title}</bdi>{byline}</h1>
<p dir="auto">{description}</p>
{tags}<dl>
{facts}</dl>
</article>
"#
    );
    let title = format!("{} – {}", entry.title, index.title);
    Page { root: "../", title: &title, description: &entry.description, body }.html(index)
}
