// The built web player beside a release build, by least processor time. Usage: node benches/web.mjs RAILCART [CART...]
// Both sides do the same work in a frame: the cart's own, its sound, and the hash that a replay needs.

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";

const railcart = path.resolve(process.argv[2]);
const rounds = Number(process.env.ROUNDS ?? 3);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "railcart-bench-"));
const [packed, input, recorded] = ["game.cart", "input.txt", "recorded.replay"].map((name) => path.join(folder, name));

/** @param {() => void} work @returns {number} In milliseconds, on all threads, so with the engine's compiling. */
function timed(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** @param {() => number} measure @returns {number} */
function least(measure) {
  return Math.min(...Array.from({ length: rounds }, measure));
}

/** @type {any} */
let core;

/** @param {string} name @param {Uint8Array} bytes @returns {any} */
function call(name, bytes) {
  const place = core.letterbox(bytes.length);
  new Uint8Array(core.memory.buffer, place, bytes.length).set(bytes);
  const at = core[name]();
  const length = new DataView(core.memory.buffer).getUint32(at, true);
  const answer = JSON.parse(new TextDecoder().decode(new Uint8Array(core.memory.buffer, at + 4, length)));
  if (answer.refusal ?? answer.value?.error) throw new Error(answer.refusal ?? answer.value.error);
  return answer.value;
}

/** @param {string | object} request @returns {any} */
function ask(request) {
  return call("ask", new TextEncoder().encode(JSON.stringify(request)));
}

/** @param {number} frames How many are to be complete. */
function playTo(frames) {
  for (let left; (left = frames - ask("frames")) > 0; ) while (left--) ask("step");
}

/** @param {number} frames @returns {number} The milliseconds that a native run of so many takes. */
function natively(frames) {
  const run = [railcart, "run", packed, "--headless", "--input", input, "--frames", `${frames}`, "--record", recorded, "--force"];
  const { status, stderr } = spawnSync("bash", ["-c", 'TIMEFORMAT="%U %S"; time "$@" &>/dev/null', "-", ...run], { encoding: "utf8" });
  if (status !== 0) throw new Error(`${run.join(" ")} failed`);
  return 1000 * stderr.split(" ").reduce((sum, seconds) => sum + Number(seconds), 0);
}

/** A replay's checks are left out, since live play has none. @param {string} cart @param {string} script */
function prepare(cart, script) {
  execFileSync(railcart, ["pack", cart, "-o", packed, "--force"]);
  fs.writeFileSync(input, script.replace(/^\d+ check .*\n/gm, ""));
}

/** @returns {number} The script's length in frames. */
function begin() {
  call("insert", fs.readFileSync(packed));
  return ask({ watch: fs.readFileSync(input, "utf8") }).frames;
}

/** @param {number} from @param {number} to @returns {[number, number]} On the web and natively, the frames between. */
function race(from, to) {
  const onTheWeb = () => {
    begin();
    playTo(from);
    return timed(() => playTo(to));
  };
  // The engine optimises a function only once it has seen it run.
  onTheWeb();
  return [least(onTheWeb), least(() => natively(to)) - least(() => natively(from))];
}

/** @param {string} name */
function prepareSample(name) {
  prepare(`carts/${name}`, fs.readFileSync(`carts/${name}/win.replay`, "utf8"));
}

const samples = fs.readdirSync("carts").filter((entry) => fs.existsSync(`carts/${entry}/win.replay`));
const names = process.argv.length > 3 ? process.argv.slice(3) : samples;

prepareSample(names[0]);
const start = timed(() => {
  core = new WebAssembly.Instance(new WebAssembly.Module(gunzipSync(fs.readFileSync("bios/web/player.wasmz")))).exports;
  begin();
  playTo(1);
});
console.log(`Unpacking and compiling the player, and ${names[0]}'s first frame: ${start.toFixed(0)} ms.`);
console.log(`Its next 600 frames, while the engine optimises: ${(timed(() => playTo(601)) / 600).toFixed(2)} ms each.`);
const pictures = least(() => timed(() => Array.from({ length: 1000 }, core.picture)));
console.log(`Turning a frame into RGBA: ${(pictures / 1000).toFixed(3)} ms.\n`);

console.log("| Cart | Web, ms a frame | Native, ms a frame | Web over native |\n|---|--:|--:|--:|");
for (const name of names) {
  prepareSample(name);
  const frames = begin();
  const [web, native] = race(1, frames).map((total) => total / (frames - 1));
  console.log(`| ${name} | ${web.toFixed(3)} | ${native.toFixed(3)} | ${(web / native).toFixed(1)} |`);
}

const ratios = fs.readdirSync("benches/programs/game").map((name) => {
  prepare(`benches/programs/game/${name}`, "0 wait\n");
  const [web, native] = race(0, 1);
  return web / native;
});
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`\nThe ${ratios.length} game programs, as carts: ${mean.toFixed(1)} times the native time (geometric mean).`);
fs.rmSync(folder, { recursive: true });
