// The built web player beside a release build, by least processor time. Usage: node benches/web.mjs RAILCART [CART...]

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";

const railcart = path.resolve(process.argv[2]);
const rounds = Number(process.env.ROUNDS ?? 3);
const packed = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "railcart-bench-")), "game.cart");
const compiled = new WebAssembly.Module(gunzipSync(fs.readFileSync("bios/web/player.wasmz")));

/** @param {() => number} measure @returns {number} */
function least(measure) {
  return Math.min(...Array.from({ length: rounds }, measure));
}

/** As the page plays it, with the rewind ring and a picture for each step. @param {string} script @returns {[number, number]} */
function onTheWeb(script) {
  const core = new WebAssembly.Instance(compiled).exports;
  /** @param {string} name @param {Uint8Array} bytes @returns {any} */
  const call = (name, bytes) => {
    const place = core.letterbox(bytes.length);
    new Uint8Array(core.memory.buffer, place, bytes.length).set(bytes);
    const at = core[name]();
    const length = new DataView(core.memory.buffer).getUint32(at, true);
    return JSON.parse(new TextDecoder().decode(new Uint8Array(core.memory.buffer, at + 4, length))).value;
  };
  /** @param {string | object} request @returns {any} */
  const ask = (request) => call("ask", new TextEncoder().encode(JSON.stringify(request)));
  call("insert", fs.readFileSync(packed));
  const [{ frames }, before] = [ask({ watch: script }), process.cpuUsage()];
  while (ask("frames") < frames) {
    const { error } = ask("step");
    if (error) throw new Error(error);
    core.picture();
  }
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000, frames];
}

/** @param {...string} flags @returns {number} In milliseconds. */
function natively(...flags) {
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@" &>/dev/null', "-", railcart, "run", packed, "--headless", ...flags];
  const { status, stderr } = spawnSync("bash", timed, { encoding: "utf8" });
  if (status !== 0) throw new Error(`The native run with ${flags.join(" ")} failed, so it has no time to compare.`);
  const [user, system] = stderr.split(" ").map(Number);
  return (user + system) * 1000;
}

/** @param {string} cart @param {?string} replay @returns {{ web: number, native: number }} Milliseconds a frame. */
function race(cart, replay) {
  execFileSync(railcart, ["pack", cart, "-o", packed, "--force"]);
  let [web, frames] = [Infinity, 1];
  for (let round = 0; round < rounds; round++) {
    const [spent, played] = onTheWeb(replay ? fs.readFileSync(replay, "utf8") : "0 wait");
    [web, frames] = [Math.min(web, spent), played];
  }
  const native = least(() => natively(...(replay ? ["--input", replay] : ["--frames", "1"])));
  return { web: web / frames, native: native / frames };
}

console.log("| Cart | Web, ms a frame | Native, ms a frame | Web over native |\n|---|--:|--:|--:|");
const samples = fs.readdirSync("carts").filter((entry) => fs.existsSync(`carts/${entry}/win.replay`));
for (const name of process.argv.length > 3 ? process.argv.slice(3) : samples) {
  const { web, native } = race(`carts/${name}`, `carts/${name}/win.replay`);
  console.log(`| ${name} | ${web.toFixed(2)} | ${native.toFixed(2)} | ${(web / native).toFixed(1)} |`);
}
const programs = fs.readdirSync("benches/programs/game").map((name) => race(`benches/programs/game/${name}`, null));
const mean = Math.exp(programs.reduce((sum, { web, native }) => sum + Math.log(web / native), 0) / programs.length);
console.log(`\nThe ${programs.length} game programs, as carts: ${mean.toFixed(1)} times the native time (geometric mean).`);
fs.rmSync(path.dirname(packed), { recursive: true });
