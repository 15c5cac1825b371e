// Search, filters and endless scrolling for a collection's gallery. A cart's words only ever become textContent.
"use strict";

/**
 * A row of catalogue.js: name, title, author, description, tags, players, the controls that suit it, and its label.
 * @typedef {[string, string, string, string, string[], number, string[], ?string]} Row
 */

const CARDS_AT_A_TIME = 48;

/**
 * Text with no capitals or accents, as the console's own search has it.
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {Row[]} rows Newest first. */
function runGallery(rows) {
  const form = document.querySelector("form");
  const [gallery, more, count, pattern] = ["gallery", "more", "count", "card"].map((id) => document.getElementById(id));
  const carts = rows.map(([name, title, author, description, tags, players, suits, label]) => ({
    name, title, author, players, suits, label,
    keys: { title: plain(title), author: plain(author) || "\uffff" },
    text: plain([title, author, tags.map((tag) => `#${tag} `).join(""), description, name].join("\n")),
  }));
  let found = [];

  function showMore() {
    for (const cart of found.slice(gallery.children.length, gallery.children.length + CARDS_AT_A_TIME)) {
      const card = pattern.content.firstElementChild.cloneNode(true);
      card.querySelector("a").href = `play/${cart.name}.html`;
      card.querySelector("img").src = cart.label ?? "icon.svg";
      card.querySelector("strong").textContent = cart.title;
      card.querySelector("span").textContent = cart.author;
      gallery.append(card);
    }
    more.hidden = gallery.children.length >= found.length;
  }

  function search() {
    const { q, controls, players, sort } = Object.fromEntries(new FormData(form));
    const words = plain(q).split(/\s+/).filter(Boolean).map((word) => (/^#./.test(word) ? `${word} ` : word));
    const hasWords = (text) => words.every((word) => text.includes(word));
    const key = (cart) => (sort ? cart.keys[sort] : Number(!hasWords(cart.keys.title)));
    found = carts.filter((cart) => cart.players >= Number(players) && cart.suits.includes(controls || "any") && hasWords(cart.text));
    found.sort((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
    const total = `${carts.length.toLocaleString("en")} ${carts.length === 1 ? "cart" : "carts"}`;
    count.textContent = found.length === carts.length ? total : `${found.length.toLocaleString("en")} of ${total}`;
    for (const link of document.querySelectorAll(".tags a")) {
      link.ariaCurrent = words.includes(`#${plain(link.textContent)} `) ? "true" : null;
    }
    gallery.replaceChildren();
    showMore();
  }

  // The search is kept in the address, so that it can be sent to someone and is still there after Back.
  function change() {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    search();
  }

  for (const field of form.elements) {
    field.value = new URLSearchParams(location.search).get(field.name) ?? "";
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  form.addEventListener("input", change);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.querySelector(".tags").addEventListener("click", (event) => {
    if (!event.target.href || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const tag = `#${event.target.textContent}`;
    const words = form.q.value.split(/\s+/).filter(Boolean);
    form.q.value = (words.includes(tag) ? words.filter((word) => word !== tag) : [...words, tag]).join(" ");
    change();
  });
  more.addEventListener("click", showMore);
  // Left to itself, the gallery stops growing after a few screens, so that the foot of the page can be reached.
  const isShort = () => gallery.children.length < 4 * CARDS_AT_A_TIME;
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && isShort() && showMore(), { rootMargin: "600px" }).observe(more);
  search();
}

const isFromDisk = location.protocol === "file:";
if (window.catalogue) {
  const folder = new URL(".", location.href);
  document.getElementById("address").textContent = isFromDisk ? "FOLDER" : folder.href;
  runGallery(window.catalogue);
} else if (isFromDisk) {
  document.getElementById("from-disk")?.removeAttribute("hidden");
}
