// The page's half of the web player. It turns each <div class="railcart"> into a console.
// The other half is src/host/web, compiled to wasm. docs/web-player.md is the manual.

(() => {
  "use strict";

  const WIDTH = 320;
  const HEIGHT = 200;
  const FRAME_MILLISECONDS = 1000 / 60;
  const SAMPLE_RATE = 48000;
  const FRAME_SAMPLES = 800;
  /** As long as a run with no window waits for one frame. */
  const ENDLESS_FRAME_STEPS = 600;

  /**
   * @typedef {{ id: ?string, title: string, author: string, controls: string, rewind?: boolean }} About
   * @typedef {{ gain: number, isPaused: boolean, saved: ?string, settings: ?string, error: ?string,
   *   wantsRestart: boolean, wantsFullScreen: boolean, log: string[] }} News
   * @typedef {{ frames: number, frame_hash: string, won: boolean, parting: ?string }} Stats
   * @typedef {{ memory: WebAssembly.Memory, letterbox(bytes: number): number, insert(): number, ask(): number,
   *   picture(): number, samples(): number }} Exports
   */

  /** The wasm module. Its memory may grow during any call, so no view of it is kept. */
  class Core {
    /** @param {Exports} exports */
    constructor(exports) {
      this.exports = exports;
    }

    /** @param {Response} gzipped @returns {Promise<Core>} */
    static async load(gzipped) {
      const wasm = await new Response(gzipped.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      return new Core(/** @type {Exports} */ ((await WebAssembly.instantiate(wasm)).instance.exports));
    }

    /** @param {"insert" | "ask"} name @param {Uint8Array} bytes @returns {any} */
    call(name, bytes) {
      const { letterbox, memory } = this.exports;
      const place = letterbox(bytes.length) >>> 0;
      new Uint8Array(memory.buffer, place, bytes.length).set(bytes);
      const at = this.exports[name]() >>> 0;
      const text = new Uint8Array(memory.buffer, at + 4, new DataView(memory.buffer).getUint32(at, true));
      const answer = JSON.parse(new TextDecoder().decode(text));
      if ("refusal" in answer) throw new Error(answer.refusal);
      return answer.value;
    }

    /** @param {string | object} request One of those in requests.rs. @returns {any} */
    ask(request) {
      return this.call("ask", new TextEncoder().encode(JSON.stringify(request)));
    }

    /** @returns {ImageData} */
    picture() {
      const at = this.exports.picture() >>> 0;
      return new ImageData(new Uint8ClampedArray(this.exports.memory.buffer, at, WIDTH * HEIGHT * 4), WIDTH);
    }

    /** @returns {Int16Array} */
    samples() {
      return new Int16Array(this.exports.memory.buffer, this.exports.samples() >>> 0, FRAME_SAMPLES * 2);
    }
  }

  /** Plays each frame's samples exactly where the last ones end, a little ahead of the device. */
  class Speaker {
    static LEAD = 0.05;
    /** @type {?AudioContext} */
    context = null;
    /** Counted in samples, so that the joins are exact. */
    next = 0;
    /** How much faster the game should run, to keep the lead as the two clocks drift. */
    pace = 1;

    /** Browsers allow this only in answer to a press. */
    wake() {
      this.context ??= new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: "interactive" });
      if (this.context.state !== "running") this.context.resume().catch(console.warn);
    }

    /** @param {Int16Array} samples @param {number} gain */
    play(samples, gain) {
      const context = this.context;
      if (context?.state !== "running") return;
      if (this.next / SAMPLE_RATE < context.currentTime) {
        this.next = Math.round((context.currentTime + Speaker.LEAD) * SAMPLE_RATE);
      }
      const lead = this.next / SAMPLE_RATE - context.currentTime;
      this.pace += (1 + Math.max(-0.01, Math.min(0.01, (Speaker.LEAD - lead) / 4)) - this.pace) / 30;
      if (lead > 5 * Speaker.LEAD) return;
      const buffer = context.createBuffer(2, FRAME_SAMPLES, SAMPLE_RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let index = 0; index < FRAME_SAMPLES; index++) channel[index] = (samples[2 * index + side] * gain) / 32768;
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.next / SAMPLE_RATE);
      this.next += FRAME_SAMPLES;
    }
  }

  /** A cart's saved data, filed under its id and this page's address. A browser may forbid storage at any time. */
  class Saves {
    static FORMAT = 1;
    static SETTINGS = "railcart.settings";
    /** The latest, in base 64, whether or not it could be stored. */
    data = "";
    /** False if what is there must not be overwritten. */
    mayWrite = true;

    /** @param {?string} id */
    constructor(id) {
      this.id = id;
      this.prefix = `railcart.save ${id ?? "none"} `;
      this.key = this.prefix + location.pathname.replace(/\/index\.html$/, "/");
      const stored = Saves.get(this.key);
      const data = stored === null ? "" : Saves.unwrap(stored);
      [this.data, this.mayWrite, this.isNew] = [data ?? "", data !== null, stored === null];
    }

    /** @param {string} key @returns {?string} */
    static get(key) {
      try {
        return localStorage.getItem(key);
      } catch {
        return null;
      }
    }

    /** @param {string} key @param {string} text @returns {boolean} Whether it was stored. */
    static set(key, text) {
      try {
        localStorage.setItem(key, text);
        return true;
      } catch {
        return false;
      }
    }

    /** @param {string} stored @returns {?string} Null if it is damaged, or from a newer player. */
    static unwrap(stored) {
      try {
        const { format, data } = JSON.parse(stored);
        return format === Saves.FORMAT && btoa(atob(data)) === data ? data : null;
      } catch {
        return null;
      }
    }

    /** @returns {?{ page: string, data: string }} What a cart with the same id last saved on another page. */
    elsewhere() {
      if (!this.isNew || !this.id) return null;
      try {
        const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
        const usable = keys.filter((key) => Saves.unwrap(localStorage[key]));
        const [key] = usable.sort((a, b) => JSON.parse(localStorage[b]).time - JSON.parse(localStorage[a]).time);
        return key ? { page: key.slice(this.prefix.length), data: Saves.unwrap(localStorage[key]) ?? "" } : null;
      } catch {
        return null;
      }
    }

    /** @param {string} data @returns {boolean} Whether it will outlast the page. */
    keep(data) {
      [this.data, this.isNew] = [data, false];
      return this.mayWrite && Saves.set(this.key, JSON.stringify({ format: Saves.FORMAT, time: Date.now(), data }));
    }
  }

  /**
   * Text is only ever added as text, since carts come from strangers.
   * @param {string} tag @param {string} part @param {...(Node | string)} children @returns {HTMLElement}
   */
  function element(tag, part, ...children) {
    const made = document.createElement(tag);
    made.className = `railcart-${part}`;
    made.append(...children);
    return made;
  }

  /** Each is drawn on a grid of 12 by 12. */
  const ICONS = {
    play: "M3 1h2v1h2v1h1v1h2v1h1v2h-1v1H8v1H7v1H5v1H3z",
    pause: "M2 1h3v10H2zM7 1h3v10H7z",
    rewind: "M6 2v8L0 6zM12 2v8L6 6z",
    sound: "M0 4h2l4-3v10L2 8H0zM7 4h1v4H7zM9 2h1v1h1v6h-1v1H9V9h1V3H9z",
    muted: "M0 4h2l4-3v10L2 8H0zM7 4l1-.5L12 8l-1 .5zM11 3.5l1 .5-4 4.5L7 8z",
    full: "M1 1h4v1H2v3H1zM7 1h4v4h-1V2H7zM1 7h1v3h3v1H1zM10 7h1v4H7v-1h3z",
    download: "M5 1h2v4h3L6 9 2 5h3zM1 10h10v1H1z",
    pad: "M4 0h4v4h4v4H8v4H4V8H0V4h4z",
    arrows: "M6 1l1 1.5H5zM6 11l1-1.5H5zM1 6l1.5-1v2zM11 6l-1.5-1v2z",
  };

  /** @param {keyof ICONS} name @returns {SVGElement} */
  function icon(name) {
    const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    svg.setAttribute("viewBox", "0 0 12 12");
    svg.setAttribute("aria-hidden", "true");
    path.setAttribute("d", ICONS[name]);
    svg.append(path);
    return svg;
  }

  /** @param {string} tag @param {keyof ICONS} name @param {string} label @returns {HTMLElement} */
  function tool(tag, name, label) {
    return Object.assign(element(tag, `tool railcart-${name}`, icon(name)), { title: label, ariaLabel: label });
  }

  /** @param {string} label @param {() => void} action @returns {HTMLElement} */
  function choice(label, action) {
    return Object.assign(element("button", "choice", label), { onclick: action });
  }

  /** @param {BlobPart} contents @returns {string} */
  function downloadUrl(contents) {
    return URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  }

  /** @type {Record<string, string>} Those whose name is not just their code without its prefix or side. */
  const KEY_NAMES = {
    Control: "ctrl",
    Equal: "equals",
    BracketLeft: "leftbracket",
    BracketRight: "rightbracket",
    Subtract: "minus",
    Decimal: "period",
    Divide: "slash",
  };

  /** @param {string} code A key's place. @returns {string} */
  function keyName(code) {
    const plain = code.replace(/^(Key|Digit|Numpad|Arrow)/, "").replace(/^(Shift|Control|Alt)(Left|Right)$/, "$1");
    return KEY_NAMES[plain] ?? plain.toLowerCase();
  }

  /** In the order of the standard gamepad's buttons. */
  const PADS = "south east west north l1 r1 l2 r2 select start - - up down left right".split(" ");

  /** @param {number} x @param {number} y Both from -1 to 1. @param {number} lean @returns {string[]} */
  function directions(x, y, lean) {
    const amounts = { left: -x, right: x, up: -y, down: y };
    return Object.entries(amounts).flatMap(([name, amount]) => (amount > lean ? [name] : []));
  }

  /** Reports the differences between one set of things held down and the next. */
  class Held {
    /** @type {string[]} */
    names = [];

    /** @param {(name: string, isDown: boolean) => void} report */
    constructor(report) {
      this.report = report;
    }

    /** @param {string[]} names */
    become(names) {
      const before = this.names;
      this.names = names;
      for (const name of before) if (!names.includes(name)) this.report(name, false);
      for (const name of names) if (!before.includes(name)) this.report(name, true);
    }
  }

  class Player {
    speaker = new Speaker();
    hasStarted = false;
    isRunning = false;
    /** How many steps the clock is ahead by. */
    due = 0;
    lastTime = 0;
    /** @type {?News} */
    news = null;

    /** @param {HTMLElement} root @param {Core} core @param {Uint8Array} cart */
    constructor(root, core, cart) {
      [this.root, this.core] = [root, core];
      /** @type {About} */
      this.about = core.call("insert", cart);
      this.name = root.dataset.name ?? "game.cart";
      this.saves = new Saves(this.about.id);
      this.gamepads = [0, 1, 2, 3].map((seat) => new Held((name, isDown) => this.padChanged(seat, name, isDown)));
      this.canvas = /** @type {HTMLCanvasElement} */ (element("canvas", "screen"));
      Object.assign(this.canvas, { width: WIDTH, height: HEIGHT, role: "img", ariaLabel: this.about.title });
      this.cover = element("div", "cover");
      this.trouble = element("div", "trouble");
      this.status = Object.assign(element("span", "status"), { role: "status" });
      this.mute = tool("button", "sound", "Sound on or off");
      this.view = element("div", "view", this.canvas, this.trouble, this.cover);
      root.replaceChildren(this.view, this.makeBar(cart), ...this.makeTouchControls());
      root.tabIndex = 0;
      root.classList.toggle("railcart-touched", matchMedia("(pointer: coarse)").matches);
      this.readSettings();
      this.listenToKeys();
      this.listenToPointer();
      this.listenToPage();
      this.showCover();
      this.paint();
      requestAnimationFrame((time) => this.tick(time));
    }

    readSettings() {
      const stored = Saves.get(Saves.SETTINGS);
      try {
        if (stored) this.core.ask({ settings: stored });
      } catch (error) {
        console.warn("Railcart's settings were not read:", error);
        this.hasOtherSettings = true;
      }
    }

    /** @param {Uint8Array} cart @returns {HTMLElement} */
    makeBar(cart) {
      const { title, author, rewind: mayRewind } = this.about;
      const credit = element("span", "credit", element("b", "title", title), author && ` by ${author}`);
      const [pause, rewind] = [tool("button", "pause", "Pause (Enter)"), tool("button", "rewind", "Hold to rewind (Backspace)")];
      const [full, download] = [tool("button", "full", "Full screen (Alt+Enter)"), tool("a", "download", "Download the cart")];
      pause.onclick = () => (this.isRunning ? this.core.ask("pause") : this.resume());
      rewind.hidden = mayRewind === false;
      rewind.onpointerdown = (event) => {
        rewind.setPointerCapture(event.pointerId);
        if (this.hasStarted) this.resume();
        this.core.ask({ rewind: true });
      };
      rewind.onlostpointercapture = () => this.core.ask({ rewind: false });
      rewind.oncontextmenu = (event) => event.preventDefault();
      this.mute.onclick = () => this.core.ask("mute");
      full.onclick = () => this.toggleFullScreen();
      Object.assign(download, { href: downloadUrl(cart), download: this.name });
      const bar = element("div", "bar", credit, this.status, rewind, pause, this.mute, full, download);
      // A click leaves the keys with the game, or Enter would press the button again.
      bar.onmousedown = (event) => {
        event.preventDefault();
        this.root.focus({ preventScroll: true });
      };
      return bar;
    }

    /** @returns {HTMLElement[]} A finger may slide from one direction or button to another. */
    makeTouchControls() {
      const pad = element("div", "dpad", icon("pad"), icon("arrows"));
      const faces = ["a", "b", "x", "y"].map((name) => element("div", `face railcart-${name}`, name.toUpperCase()));
      const buttons = element("div", "faces", ...faces);
      /** @type {Map<number, string[]>} */
      const fingers = new Map();
      const held = new Held((name, isDown) => {
        this.core.ask({ button: [name, isDown] });
        this.root.classList.toggle(`railcart-holds-${name}`, isDown);
      });
      /** @param {Element} control @param {PointerEvent} event @returns {number[]} From -1 to 1 across the control. */
      const within = (control, event) => {
        const { left, top, width, height } = control.getBoundingClientRect();
        return [((event.clientX - left) / width) * 2 - 1, ((event.clientY - top) / height) * 2 - 1];
      };
      /** @param {PointerEvent} event @returns {string[]} */
      const under = (event) => {
        if (event.currentTarget === buttons) {
          const touched = faces.filter((face) => Math.hypot(...within(face, event)) < 1.35);
          return touched.map((face) => face.innerText.toLowerCase());
        }
        const [x, y] = within(pad, event);
        return directions(x, y, Math.max(0.2, 0.5 * Math.hypot(x, y)));
      };
      /** @param {PointerEvent} event */
      const follow = (event) => {
        if (event.type === "pointerdown") {
          /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
          this.resume();
        } else if (!fingers.has(event.pointerId)) return;
        if (event.type === "lostpointercapture") fingers.delete(event.pointerId);
        else fingers.set(event.pointerId, under(event));
        held.become([...fingers.values()].flat());
      };
      for (const control of [pad, buttons]) {
        control.onpointerdown = control.onpointermove = control.onlostpointercapture = follow;
        control.oncontextmenu = (event) => event.preventDefault();
      }
      return [pad, buttons];
    }

    listenToKeys() {
      /** @param {KeyboardEvent} event */
      const handle = (event) => {
        const [name, isDown] = [keyName(event.code), event.type === "keydown"];
        const isAltGraph = event.getModifierState("AltGraph");
        const isShortcut = !isAltGraph && (event.ctrlKey || event.metaKey || event.altKey);
        if (!isDown) return void this.core.ask({ key: [name, false] });
        if (event.target !== this.root && (name === "enter" || name === "space")) return;
        // Tab leads out of the player, and the function keys stay the browser's, unless the cart reads them.
        if (/^(tab|f\d+)$/.test(name) && !this.core.ask({ claims: name })) return;
        if (name === "enter" && event.altKey) return this.toggleFullScreen();
        // macOS never reports the release of a key that went down with Cmd.
        if (event.metaKey) return;
        if (!this.isRunning) {
          if (isShortcut || !/^(enter|space|[zx]|left|right|up|down)$/.test(name)) return;
          event.preventDefault();
          return this.resume();
        }
        if (event.repeat && name === "enter") return event.preventDefault();
        this.speaker.wake();
        const isOurs = this.core.ask({ key: [name, true] });
        if (!isShortcut && [...event.key].length === 1) this.core.ask({ typed: event.key });
        if (isOurs && !isShortcut) event.preventDefault();
      };
      this.root.onkeydown = this.root.onkeyup = handle;
    }

    listenToPointer() {
      const canvas = this.canvas;
      const held = new Held((name, isDown) => this.core.ask({ mouse: [name, isDown] }));
      /** @param {PointerEvent} event */
      const follow = (event) => {
        if (!event.isPrimary) return;
        if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        const { left, top, width, height } = canvas.getBoundingClientRect();
        const place = [((event.clientX - left) / width) * WIDTH, ((event.clientY - top) / height) * HEIGHT];
        if (event.type !== "pointercancel") this.core.ask({ mouse_at: place.map(Math.floor) });
        held.become(["left", "right", "middle"].filter((_, bit) => event.buttons & (1 << bit)));
      };
      canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = follow;
      canvas.oncontextmenu = (event) => event.preventDefault();
      /** @param {WheelEvent} event */
      const turn = (event) => this.core.ask({ wheel: -event.deltaY / (event.deltaMode ? 3 : 100) });
      canvas.addEventListener("wheel", turn, { passive: true });
      this.root.addEventListener("pointerdown", (event) => {
        if (event.pointerType === "touch") this.root.classList.add("railcart-touched");
      });
      // A phone allows sound when a finger is lifted, and not when it lands.
      this.root.addEventListener("pointerup", () => this.isRunning && this.speaker.wake());
    }

    listenToPage() {
      const root = this.root;
      root.addEventListener("focusout", (event) => {
        if (!root.contains(/** @type {?Node} */ (event.relatedTarget))) this.suspend();
      });
      document.addEventListener("visibilitychange", () => document.hidden && this.suspend());
      root.onfullscreenchange = () => this.core.ask({ full_screen: document.fullscreenElement === root });
      root.ondragover = (event) => event.preventDefault();
      root.ondrop = async (event) => {
        event.preventDefault();
        const file = event.dataTransfer?.files[0];
        try {
          if (file) this.watch(await file.text());
        } catch (error) {
          this.say(`${file?.name} is not a replay: ${/** @type {Error} */ (error).message}`);
        }
      };
      new ResizeObserver(() => this.fit()).observe(this.view);
    }

    /** A whole number of the device's pixels for each of the console's is worth a slightly smaller picture. */
    fit() {
      const { width, height } = this.view.getBoundingClientRect();
      const most = Math.min(width / WIDTH, height / HEIGHT) * devicePixelRatio;
      const whole = Math.floor(most + 0.001);
      this.canvas.style.width = `${((whole / most > 0.88 ? whole : most) * WIDTH) / devicePixelRatio}px`;
    }

    /** Where the real thing is not allowed, as on an iPhone, the player fills the window. */
    toggleFullScreen() {
      const fill = () => this.core.ask({ full_screen: this.root.classList.toggle("railcart-filling") });
      if (document.fullscreenElement) document.exitFullscreen();
      else if (!document.fullscreenEnabled || this.root.classList.contains("railcart-filling")) fill();
      else this.root.requestFullscreen().catch(fill);
    }

    /** @param {string} text */
    say(text) {
      this.status.textContent = this.status.title = text;
    }

    showCover() {
      const offer = this.saves.elsewhere();
      this.cover.hidden = false;
      this.cover.classList.toggle("railcart-asking", Boolean(offer));
      if (offer) {
        /** @param {string} data */
        const answer = (data) => {
          this.saves.keep(data);
          this.resume();
        };
        const text = `This cart says that it is the same game as the one at ${offer.page}. If you trust it, it can carry on from a copy of that game's saved data.`;
        const answers = [choice("Start afresh", () => answer("")), choice("Use the saved data", () => answer(offer.data))];
        this.cover.onclick = null;
        return this.cover.replaceChildren(element("p", "question", text), element("div", "choices", ...answers));
      }
      const hint = this.hasStarted ? "" : this.about.controls;
      this.cover.replaceChildren(tool("button", "play", "Play"), ...(hint ? [element("p", "hint", hint)] : []));
      this.cover.onclick = () => this.resume();
    }

    restart() {
      this.hasStarted = true;
      this.core.ask({ start: [crypto.getRandomValues(new Uint32Array(1))[0], this.saves.data] });
      if (!this.saves.mayWrite) this.say("The saved data cannot be read, so this game will not be saved.");
    }

    /** Starts the game, or goes on with it. */
    resume() {
      this.root.focus({ preventScroll: true });
      if (this.isRunning) return;
      if (!this.hasStarted) this.restart();
      this.speaker.wake();
      [this.cover.hidden, this.isRunning, this.due] = [true, true, 0];
    }

    /** Without the focus, no key's release would be heard. */
    suspend() {
      if (!this.isRunning) return;
      this.isRunning = false;
      this.core.ask("lose_focus");
      this.saves.isNew = false;
      this.showCover();
    }

    /** @param {number} seat @param {string} name @param {boolean} isDown */
    padChanged(seat, name, isDown) {
      if (this.isRunning || !isDown) this.core.ask({ pad: [seat, name, isDown] });
      else if (document.hasFocus() && (name === "south" || name === "start")) this.resume();
    }

    /** Each keeps its seat until it is unplugged. */
    pollGamepads() {
      /** @type {(?Gamepad)[]} */
      let connected = [];
      try {
        connected = [...navigator.getGamepads()];
      } catch {
        // The page around this one forbids them.
      }
      this.gamepads.forEach((held, seat) => {
        const { buttons = [], axes = [] } = connected[seat] ?? {};
        held.become([...PADS.filter((_, index) => buttons[index]?.pressed), ...directions(axes[0], axes[1], 0.4)]);
      });
    }

    /** @param {number} time */
    tick(time) {
      const elapsed = Math.min((time - this.lastTime) / FRAME_MILLISECONDS, 4);
      this.lastTime = time;
      try {
        this.pollGamepads();
        if (this.isRunning) {
          this.due += elapsed * this.speaker.pace;
          // On a screen of about 60 Hz, jitter must not turn one step each time into none and then two.
          const isInStep = Math.abs(elapsed - 1) < 0.15 && this.due > 0.25 && this.due < 2.25;
          const steps = isInStep ? 1 : Math.max(0, Math.floor(this.due));
          this.due -= steps;
          for (let step = 0; step < steps; step++) this.speaker.play(...this.step());
          if (steps) this.paint();
        }
        requestAnimationFrame((next) => this.tick(next));
      } catch (error) {
        refuse(this.root, "The console has stopped. Reload the page.", error);
      }
    }

    /** @returns {[Int16Array, number]} The step's sound, and how loud to play it. */
    step() {
      const [news, before] = [/** @type {News} */ (this.core.ask("step")), this.news];
      this.news = news;
      for (const line of news.log) console.log(line);
      if (news.saved !== null && !this.saves.keep(news.saved)) this.say("This browser is not keeping saved games.");
      if (news.settings !== null && !this.hasOtherSettings) Saves.set(Saves.SETTINGS, news.settings);
      if (news.gain !== before?.gain) this.mute.replaceChildren(icon(news.gain ? "sound" : "muted"));
      if (news.error !== before?.error) this.showError(news.error);
      if (news.wantsFullScreen) this.toggleFullScreen();
      if (news.wantsRestart) this.restart();
      return [this.core.samples(), news.gain];
    }

    paint() {
      this.canvas.getContext("2d", { alpha: false })?.putImageData(this.core.picture(), 0, 0);
    }

    /** @param {?string} error */
    showError(error) {
      this.trouble.hidden = error === null;
      if (error === null) return;
      const again = choice("Run again", () => {
        this.restart();
        this.resume();
      });
      const replay = choice("Save replay", () => {
        const download = this.name.replace(/(\.cart)?$/, ".replay");
        Object.assign(document.createElement("a"), { href: downloadUrl(this.core.ask("replay")), download }).click();
      });
      const parts = [element("b", "heading", "The cart has stopped"), element("pre", "cause", error)];
      this.trouble.replaceChildren(...parts, element("div", "choices", again, replay));
    }

    /** Plays a replay or an input script. @param {string} text @returns {number} Its length in frames. */
    watch(text) {
      const { frames, warning } = this.core.ask({ watch: text });
      this.say(warning ?? "");
      this.hasStarted = true;
      this.resume();
      return frames;
    }

    /**
     * Runs at full speed and in silence until so many frames are complete, or the cart stops or seems to have hung.
     * @param {number} frames @returns {Stats}
     */
    skipTo(frames) {
      if (!this.hasStarted && frames > 0) this.restart();
      let [complete, vainSteps] = [this.core.ask("frames"), 0];
      while (complete < frames && vainSteps < ENDLESS_FRAME_STEPS) {
        this.step();
        if (this.news?.error || this.news?.isPaused) break;
        const now = this.core.ask("frames");
        [complete, vainSteps] = [now, now > complete ? 0 : vainSteps + 1];
      }
      this.paint();
      return this.core.ask("stats");
    }
  }

  /** @param {HTMLElement} root @param {string} what @param {unknown} error */
  function refuse(root, what, error) {
    const cause = element("pre", "cause", error instanceof Error ? error.message : String(error));
    root.replaceChildren(element("div", "view", element("div", "trouble", element("b", "heading", what), cause)));
  }

  /** @param {HTMLElement} root @returns {Promise<?Player>} */
  async function mount(root) {
    /** @param {string} [url] @returns {Promise<Response>} */
    const get = async (url = "") => {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
      return response;
    };
    root.replaceChildren(element("div", "view", "Loading…"));
    try {
      const cart = get(root.dataset.cart).then((response) => response.arrayBuffer());
      const [core, bytes] = await Promise.all([get(root.dataset.core).then(Core.load), cart]);
      const player = new Player(root, core, new Uint8Array(bytes));
      if (root.matches(".railcart-page *") && window === window.top) root.focus();
      return player;
    } catch (error) {
      refuse(root, "This game cannot be opened.", error);
      return null;
    }
  }

  for (const root of /** @type {NodeListOf<HTMLElement & { player?: object }>} */ (document.querySelectorAll(".railcart"))) {
    root.player ??= mount(root);
  }
})();
