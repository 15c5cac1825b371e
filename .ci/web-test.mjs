// The web player in a real browser. .ci/web-test runs this. Set WEB_TEST_PICTURES to a folder to keep screenshots.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

/** @typedef {import("playwright-core").Page & { lines: string[], faults: string[] }} Page */

const { RAILCART = "", WEB_TEST_TOOLS, WEB_TEST_PICTURES, CHROMIUM } = process.env;
const { chromium } = createRequire(`${WEB_TEST_TOOLS}/`)("playwright-core");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "railcart-web-"));
const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const HOSTILE = `</title></script><script>window.owned=1</script><img src=x onerror=window.owned=1>"'{{script}}`;

/** @param {...string} words @returns {string} */
function railcart(...words) {
  return execFileSync(RAILCART, words, { cwd: folder, encoding: "utf8", env: { RAILCART_HOME: folder } });
}

/** @param {string} name @param {string} code @param {string} [about] */
function exportCart(name, code, about = "") {
  fs.mkdirSync(path.join(folder, name), { recursive: true });
  fs.writeFileSync(path.join(folder, name, "main.lua"), code);
  fs.writeFileSync(path.join(folder, name, "cart.toml"), `id = "${"ab".repeat(16)}"\n${about}`);
  railcart("export", name, "-o", `${name}.html`);
}

/** It says what it is given, sounds a note and counts a save on A, and fails when "!" is typed. */
const PROBE = `
  local count = load_data("count", 0)
  trace("loaded " .. count)
  function _update()
    for _, name in ipairs { "left", "right", "up", "down", "a", "b" } do
      if btnp(name, 0, false) then trace(name) end
    end
    if btnp("left", 1, false) then trace("second left") end
    if btnp("a", 0, false) then count += 1 save_data("count", count) note(69, 1) end
    if typed() == "!" then error("<b>oops</b>") end
    if typed() == "é" then trace("typed é") end
    local x, y, is_down = mouse()
    if is_down and not was_down then trace("click " .. x // 10 .. " " .. y // 10) end
    if was_rewound() and not told then told = true trace("rewound") end
    was_down = is_down
  end
  function _draw() cls(DARK_BLUE) print(frame(), 8, 8) end`;
exportCart("probe", PROBE, 'title = "Probe"\ncontrols = "Arrows and Z"');
exportCart("copy", PROBE, ["title", "author", "description", "controls"].map((key) => `${key} = ${JSON.stringify(HOSTILE)}\n`).join(""));

/** Two ports are two origins. @returns {Promise<string>} */
async function serve() {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url ?? "", "http://localhost").pathname);
    const type = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[path.extname(file)];
    fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200, type && { "Content-Type": type }).end(bytes));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const [site, portal] = [await serve(), await serve()];
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--autoplay-policy=document-user-activation-required"],
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Runs in each page: it listens to whatever is connected to the speakers. */
function listen() {
  const connect = window.AudioNode.prototype.connect;
  let analyser;
  window.AudioNode.prototype.connect = function (target) {
    connect.call(this, (analyser ??= this.context.createAnalyser()));
    return connect.call(this, target);
  };
  window.loudness = () => {
    const wave = new Float32Array(2048);
    analyser?.getFloatTimeDomainData(wave);
    return Math.max(...wave);
  };
}

/** @param {string} name @param {object} options @param {(page: Page) => Promise<void>} body */
function inBrowser(name, options, body) {
  test(name, { timeout: 240_000 }, async () => {
    const context = await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options });
    await context.addInitScript(listen);
    const page = Object.assign(await context.newPage(), { lines: [], faults: [] });
    page.on("console", (message) => page.lines.push(message.text()));
    page.on("pageerror", (error) => page.faults.push(error.message));
    try {
      await body(page);
      assert.deepEqual(page.faults, []);
    } finally {
      await context.close();
    }
  });
}

/** Waits for the cart to trace a line, and forgets it and those before. @param {Page} page @param {string} line */
async function hear(page, line) {
  for (let tries = 0; !page.lines.includes(line); tries++) {
    assert.ok(tries < 1000, `no "${line}" in ${JSON.stringify(page.lines)}`);
    await page.waitForTimeout(20);
  }
  page.lines.splice(0, page.lines.indexOf(line) + 1);
}

/** @param {Page} page @param {string} url @param {number} saved */
async function begin(page, url, saved) {
  await page.goto(url);
  await page.click(".railcart-play");
  await hear(page, `loaded ${saved}`);
}

/** @param {Page} page @param {string} name */
async function keepPicture(page, name) {
  if (WEB_TEST_PICTURES) await page.screenshot({ path: path.join(WEB_TEST_PICTURES, `${name}.png`) });
}

/** @param {Page} page @returns {Promise<number>} */
function frames(page) {
  return page.evaluate(async () => (await document.querySelector(".railcart").player).skipTo(0).frames);
}

test("the player is under 1.5 MB", () => {
  const bytes = fs.statSync(path.join(folder, "probe.html")).size;
  console.log(`A page with a small cart is ${bytes} bytes.`);
  assert.ok(bytes < 1_500_000);
});

test("every function of the player is small enough for Safari to optimise", () => {
  const wasm = gunzipSync(fs.readFileSync("bios/web/player.wasmz"));
  const CODE_SECTION = 10;
  let at = 8;
  /** @returns {number} The next LEB128 number. */
  const number = () => (wasm[at] < 128 ? wasm[at++] : wasm[at++] - 128 + 128 * number());
  /** @returns {number} The size of the next section or function, which is passed over. */
  const skip = () => {
    const size = number();
    at += size;
    return size;
  };
  while (number() !== CODE_SECTION) skip();
  number();
  const largest = Math.max(...Array.from({ length: number() }, skip));
  console.log(`The largest function is ${largest} bytes.`);
  assert.ok(largest < 100_000);
});

inBrowser("offline, it takes keys and the mouse, makes sound, and keeps a save", { offline: true }, async (page) => {
  const url = pathToFileURL(path.join(folder, "probe.html")).href;
  await begin(page, url, 0);
  for (const [key, line] of Object.entries({ ArrowLeft: "left", x: "b", j: "second left" })) {
    await page.keyboard.press(key);
    await hear(page, line);
  }
  await page.dispatchEvent(".railcart", "keydown", { key: "é", code: "Digit2" });
  await hear(page, "typed é");
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  await page.mouse.click(x + (width * 85) / 320, y + (height * 155) / 200);
  await hear(page, "click 8 15");
  assert.equal(await page.evaluate("loudness()"), 0);
  await page.keyboard.press("z");
  await page.waitForFunction(() => window.loudness() > 0.02);
  await begin(page, url, 1);
});

inBrowser("it rewinds, pauses, restarts, goes full screen and gives the cart", {}, async (page) => {
  await begin(page, `${site}/probe.html`, 0);
  await page.evaluate(async () => (await document.querySelector(".railcart").player).skipTo(300));
  await page.keyboard.press("z");
  await hear(page, "a");
  await page.keyboard.press("Backspace", { delay: 700 });
  await hear(page, "rewound");
  await page.keyboard.press("Enter");
  const player = await page.evaluateHandle(() => document.querySelector(".railcart").player);
  await page.waitForFunction((running) => running.news.isPaused, player);
  const pausedAt = await frames(page);
  await page.waitForTimeout(200);
  assert.equal(await frames(page), pausedAt);
  await keepPicture(page, "paused");
  await page.keyboard.press("ArrowDown", { delay: 200 });
  await page.keyboard.press("Enter");
  // The rewind went back over the save, and did not take it away.
  await hear(page, "loaded 1");
  await page.click(".railcart-full");
  await page.waitForFunction(() => document.fullscreenElement);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(".railcart-download")]);
  railcart("pack", "probe", "-o", "probe.cart");
  assert.equal(download.suggestedFilename(), "probe.cart");
  assert.deepEqual(fs.readFileSync(await download.path()), fs.readFileSync(path.join(folder, "probe.cart")));
});

inBrowser("a gamepad starts and plays it", {}, async (page) => {
  await page.addInitScript(() => {
    window.pad = { buttons: Array.from({ length: 17 }, () => ({ pressed: false })), axes: [0, 0] };
    navigator.getGamepads = () => [window.pad];
  });
  await page.goto(`${site}/probe.html`);
  await page.waitForSelector(".railcart-play");
  for (const [change, line] of [["buttons[0].pressed = true", "loaded 0"], ["axes[1] = -1", "up"], ["buttons[1].pressed = true", "b"]]) {
    await page.evaluate(`pad.${change}`);
    await hear(page, line);
  }
});

inBrowser("on a phone two thumbs work at once, either way up", PHONE, async (page) => {
  await page.goto(`${site}/probe.html`);
  await page.tap(".railcart-play");
  const session = await page.context().newCDPSession(page);
  for (const size of [PHONE.viewport, { width: 760, height: 360 }]) {
    await page.setViewportSize(size);
    const boxes = await Promise.all([".railcart-dpad", ".railcart-a", "canvas"].map((part) => page.locator(part).boundingBox()));
    assert.ok(boxes.every(({ x, y, width, height }) => x >= 0 && x + width <= size.width && y + height <= size.height));
    const touchPoints = [0.9, 0.5].map((across, id) => {
      return { id, x: boxes[id].x + across * boxes[id].width, y: boxes[id].y + boxes[id].height / 2 };
    });
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await hear(page, "right");
    await hear(page, "a");
    touchPoints[0].x = boxes[0].x + 5;
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
    await hear(page, "left");
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForFunction(() => window.loudness() > 0.02);
    await page.tap("canvas", { position: { x: 1, y: 1 } });
    await hear(page, "click 0 0");
  }
});

for (const [kind, sandbox] of Object.entries({ "": "", ", with storage blocked": 'sandbox="allow-scripts"' })) {
  inBrowser(`in another origin's frame${kind}, a click gives it keys and sound`, {}, async (page) => {
    const frameTag = `<iframe src="${site}/probe.html" width="640" height="440" ${sandbox}></iframe>`;
    fs.writeFileSync(path.join(folder, "portal.html"), `<body style="height: 4000px">${frameTag}<p>Comments</p>`);
    await page.goto(`${portal}/portal.html`);
    const frame = page.frames()[1];
    await frame.waitForSelector(".railcart-play");
    await page.mouse.click(100, 100);
    await hear(page, "loaded 0");
    for (const key of ["ArrowDown", "ArrowDown", "Space", "PageDown", "z"]) await page.keyboard.press(key);
    await hear(page, "a");
    await frame.waitForFunction(() => window.loudness() > 0.02);
    assert.equal(await page.evaluate("scrollY"), 0);
    assert.equal(await frame.textContent(".railcart-status"), sandbox && "This browser is not keeping saved games.");
    // Outside the frame the game waits, and the same key does scroll.
    await page.click("p");
    await frame.waitForSelector(".railcart-play");
    await page.keyboard.press("ArrowDown");
    await page.waitForFunction(() => window.scrollY > 0);
  });
}

inBrowser("a stranger's cart stays text, and gets another page's save only if the player says so", {}, async (page) => {
  await begin(page, `${site}/probe.html`, 0);
  await page.keyboard.press("z");
  await hear(page, "a");
  await page.goto(`${site}/copy.html`);
  await page.waitForSelector(".railcart-question");
  await keepPicture(page, "question");
  await page.click("text=Start afresh");
  await hear(page, "loaded 0");
  for (const key of ["z", "z", "z", "!"]) await page.keyboard.press(key, { delay: 50 });
  assert.match(await page.textContent(".railcart-cause"), /^main\.lua:\d+: <b>oops<\/b>/);
  await keepPicture(page, "error");
  assert.deepEqual([await page.title(), await page.textContent(".railcart-title")], [HOSTILE, HOSTILE]);
  assert.equal(await page.evaluate("window.owned ?? document.images.length"), 0);
  await begin(page, `${site}/probe.html`, 1);

  fs.copyFileSync(path.join(folder, "probe.html"), path.join(folder, "update.html"));
  await page.goto(`${site}/update.html`);
  await page.click("text=Use the saved data");
  await hear(page, "loaded 3");
});

inBrowser("a stored save opens, and one from a newer player is left alone", {}, async (page) => {
  const key = `railcart.save ${"ab".repeat(16)} /probe.html`;
  const stored = fs.readFileSync("tests/fixtures/web-save-1.json", "utf8");
  await page.goto(`${site}/probe.html`);
  for (const [text, count] of [[stored, 7], ['{"format":2}', 0]]) {
    await page.evaluate((pair) => localStorage.setItem(...pair), [key, text]);
    await begin(page, `${site}/probe.html`, count);
  }
  await page.keyboard.press("z");
  await hear(page, "a");
  assert.equal(await page.evaluate((name) => localStorage[name], key), '{"format":2}');
});

inBrowser("a collection's gallery searches, fits a phone, and keeps a cart's words as text", PHONE, async (page) => {
  for (const name of ["probe", "copy"]) railcart("pack", name, "-o", `listed/${name}.cart`);
  fs.writeFileSync(path.join(folder, "listed/collection.toml"), `title = ${JSON.stringify(HOSTILE)}\ntest_frames = 1`);
  railcart("collection", "build", "listed", "-o", "gallery");
  const titles = () => page.locator("#gallery strong").allTextContents();
  await page.goto(`${site}/gallery/index.html?sort=title`);
  assert.deepEqual(await titles(), [HOSTILE, "Probe"]);
  await page.fill("input", "PRÖBE");
  await page.reload();
  assert.deepEqual(await titles(), ["Probe"]);
  for (const name of ["index.html", "all.html", "play/copy.html"]) {
    await page.goto(`${site}/gallery/${name}`);
    assert.deepEqual(await page.evaluate(() => [window.owned, document.documentElement.scrollWidth]), [undefined, 390]);
  }
});

inBrowser("a collection's page plays with the shared player", {}, async (page) => {
  railcart("pack", "probe", "-o", "shelf/probe.cart");
  railcart("collection", "build", "shelf", "-o", "site");
  await begin(page, `${site}/site/play/probe.html`, 0);
  await page.keyboard.press("ArrowDown");
  await hear(page, "down");
});

inBrowser("the language tests pass, and take the memory that they do natively", {}, async (page) => {
  // A cart has none of what `debugging` tests.
  const scripts = fs.readdirSync("tests/lua").filter((file) => file !== "debugging.lua");
  const runs = scripts.map((file) => `require "${path.parse(file).name}" trace("${file} " .. collectgarbage("count"))`);
  fs.cpSync("tests/lua", path.join(folder, "language"), { recursive: true });
  exportCart("language", `${runs.join("\n")} trace("done")`);
  await page.goto(`${site}/language.html`);
  await page.evaluate(async () => {
    const player = await document.querySelector(".railcart").player;
    player.skipTo(player.watch("0 wait"));
    player.suspend();
  });
  const native = railcart("run", "language", "--headless", "--frames", "1").trim().split("\n");
  assert.equal(native.at(-1), "done");
  assert.deepEqual(page.lines, native);
});

inBrowser("sprites of every width, flipped and recoloured, have the pixels that they do natively", {}, async (page) => {
  const code = `
    for y = 0, 63 do for x = 0, 63 do sset(x, y, math.random(0, 255)) end end
    function _draw()
      for _ = 1, 20 do
        pal() palt()
        for _ = 1, math.random(0, 1) * math.random(40) do pal(math.random(0, 255), math.random(0, 255)) end
        for _ = 1, math.random(0, 1) * math.random(40) do palt(math.random(0, 255), true) end
        if rnd() < 0.2 then palt(0, false) end
        local width, x, y = math.random(64), math.random(-20, 320), math.random(0, 190)
        sspr(0, math.random(0, 60), width, 4, x, y, width, 4, rnd() < 0.5, rnd() < 0.5)
      end
    end`;
  exportCart("blits", code);
  await page.goto(`${site}/blits.html`);
  const { frame_hash } = await page.evaluate(async () => {
    const player = await document.querySelector(".railcart").player;
    return player.skipTo(player.watch("29 wait"));
  });
  assert.equal(frame_hash, JSON.parse(railcart("run", "blits", "--headless", "--frames", "30", "--stats")).frame_hash);
});

inBrowser("skipTo starts a game, and gives up on a frame that never ends", {}, async (page) => {
  exportCart("endless", "function _update() while frame() == 3 do cls() end end");
  await page.goto(`${site}/endless.html`);
  const stats = await page.evaluate(async () => (await document.querySelector(".railcart").player).skipTo(10));
  assert.equal(stats.frames, 3);
});

for (const name of fs.readdirSync("carts").filter((entry) => fs.statSync(`carts/${entry}`).isDirectory())) {
  inBrowser(`${name}'s win.replay ends as it does natively, faster than real time`, {}, async (page) => {
    const replay = path.resolve(`carts/${name}/win.replay`);
    const native = JSON.parse(railcart("run", name, "--headless", "--input", replay, "--stats").trim().split("\n").at(-1));
    railcart("export", name, "-o", `${name}.html`);
    await page.goto(`${site}/${name}.html`);
    // By the page's processor time, so that a busy computer fails nothing.
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable");
    const seconds = async () => (await devtools.send("Performance.getMetrics")).metrics.find((metric) => metric.name === "ThreadTime").value;
    const start = await seconds();
    const stats = await page.evaluate(async (text) => {
      const player = await document.querySelector(".railcart").player;
      const ending = player.skipTo(player.watch(text));
      player.suspend();
      return ending;
    }, fs.readFileSync(replay, "utf8"));
    assert.deepEqual(stats, { frames: native.frames, frame_hash: native.frame_hash, won: true, parting: null });
    const micros = (((await seconds()) - start) * 1e6) / stats.frames;
    console.log(`${name}: ${micros.toFixed(0)} µs a frame in the browser, ${native.micros_per_frame} natively.`);
    assert.ok(micros < 1e6 / 60);
  });
}
