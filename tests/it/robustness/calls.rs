//! Carts that call every function and method with wild arguments, in any order, across frames, scenes and parts.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ProcessTime;
use railcart::cart::Cart;
use railcart::console::api::{self, Function};
use railcart::console::{Boot, Input, LogLine, Machine, Timeline};
use railcart::stage::Field;

use super::carts::{play_on_as, read, sampler};
use super::crowded::crowded;
use super::{Verdict, campaign, keep};
use crate::lua::dice::Dice;
use crate::monkey::Monkey;
use crate::running::{cart, with_file};

/// `O` holds objects, and `R` whatever else calls have given.
const PRELUDE: &str = "
local O, R, pcall, type, getmetatable = {}, {}, pcall, type, getmetatable
local LONG, TEXT, LIST, NOTHING = ('é'):rep(120), ('word é '):rep(250), {}, function() end
local HUGE = ('ab,\\n'):rep(1 << 16)
for index = 1, 3000 do LIST[index] = index end
local paths, tween = require 'paths', require 'tween'
local function keep(slot, _, first, second)
  local kept = getmetatable(first) and type(first) == 'table' and first.id and O or R
  kept[slot] = type(first) ~= 'string' and first or second or kept[slot]
end
local function method(name) return (O[1] or O[2] or {})[name] end
local function get(object, name) return object[name] end
local function set(object, name, value) object[name] = value end
local function run(step, state) for _ in step, state do end end
";

const SMALL: &str = "0 0 1 1 2 3 4 8 16 40 64 100 160 -1 -8 0.5";
const NUMBERS: &str = "199 255 256 320 1023 -300 1e-9 65536 1<<23 -(1<<23) 1<<28 -(1<<28) 1<<31 -(1<<31) (1<<31)-1 \
    math.maxinteger math.mininteger 1e300 -1e300 math.huge -math.huge 0/0";
const OTHERS: &str = "nil true false '' '\\xff\\0\\n' '7' LONG TEXT HUGE LIST {} {1,2} {x=1e300,y=0/0} {{1,2},{3,4,5,6}} \
    NOTHING error _G globals O R O[1] O[2] O[3] R[1] R[2] R[3] getmetatable(O[1])";
const TESTS: &str = "collides overlaps lands within hits reaches touches inside random nearest highest lowest";
const OPTIONS: &str = "volume pan transpose tempo fade loop from voice restart";
const FILM_OPTIONS: &str = "from to loop stay wait skip volume captions transparent";
/// What the console gives besides its API table, with the arguments that each takes.
const OTHER_CALLS: &str = "paths.find:x,y,x,y,route paths.field:x,y,route paths.grid:x,y,x tween.to:target,frames,definition \
    tween.update: string.rep:text,x,text string.format:format,x,text string.gsub:text,pattern,text string.find:text,pattern,x \
    string.pack:packing,x,text string.unpack:packing,text,x string.upper:text string.reverse:text string.byte:text,x,y \
    table.concat:list,text,x,y table.insert:list,x,value table.remove:list,x table.move:list,x,y,x table.sort:list \
    table.unpack:list,x,y utf8.len:text,x,y utf8.offset:text,x,y utf8.codepoint:text,x,y load:text tonumber:text \
    tostring:value collectgarbage: debug.traceback:text next:list,value setmetatable:target,value rawset:target,field,value";

/// Writes Lua for one cart.
struct Writer<'a> {
    dice: &'a mut Dice,
    cart: &'a Cart,
    /// One argument in this many is wild.
    odds: usize,
}

impl Writer<'_> {
    /// Now and then in the wrong case, or misspelt.
    fn name<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) -> String {
        let names: Vec<&String> = names.into_iter().collect();
        let reach = *self.dice.pick(&[3, 6, 6, usize::MAX]);
        let name = names[self.dice.below(names.len().min(reach))];
        match self.dice.below(12) {
            0 => format!("'{}'", name.to_lowercase()),
            1 => format!("'{name}s'"),
            _ => format!("'{name}'"),
        }
    }

    fn quoted(&mut self, words: &'static str) -> String {
        format!("'{}'", self.dice.word(words))
    }

    fn kind(&mut self) -> String {
        self.name(self.cart.kinds.iter().map(|kind| &kind.name))
    }

    fn object(&mut self) -> String {
        format!("O[{}]", 1 + self.dice.below(4))
    }

    fn table(&mut self, keys: &'static str) -> String {
        let entry = |_| format!("{} = {}, ", self.dice.word(keys), self.argument("x"));
        format!("{{ {} }}", (0..2).map(entry).collect::<String>())
    }

    fn setting(&mut self) -> (String, String) {
        let names: Vec<String> = self.cart.kinds.iter().take(6).map(|kind| kind.name.clone()).collect();
        let (name, value) = self.dice.setting(&[names, vec!["Clip".to_owned(), "a".to_owned()]].concat());
        let value =
            if self.dice.one_in(self.odds) { self.argument("value") } else { format!("'{}'", value.replace('"', "")) };
        (format!("'{name}'"), value)
    }

    fn argument(&mut self, parameter: &str) -> String {
        let cart = self.cart;
        if self.dice.one_in(self.odds) {
            let wild = *self.dice.pick(&[NUMBERS, NUMBERS, OTHERS]);
            return self.dice.word(wild).to_owned();
        }
        match parameter {
            "target" | "from" if self.dice.one_in(3) => self.kind(),
            "source" if self.dice.one_in(2) => self.quoted("a b"),
            "object" | "target" | "from" | "aim" | "source" => self.object(),
            "kind" | "other" | "item" => self.kind(),
            "scene" => self.name(cart.scenes.iter().map(|scene| &scene.name)),
            "film" => self.name(cart.films.keys()),
            "marker" | "place" if self.dice.one_in(2) => {
                self.name(cart.films["Clip"].script.markers.iter().map(|it| &it.name))
            }
            "part" => self.name(cart.parts.iter().map(|part| &part.name)),
            "picture" => self.name(cart.pictures.keys()),
            "sound" | "instrument" | "song" => self.dice.word("'jump' 'chirp' 'waltz' 'piano' 3 1 LONG").to_owned(),
            "options" => self.table(OPTIONS),
            "screening" => self.table(FILM_OPTIONS),
            "route" => self.table("diagonal walls costs layer nearest reach"),
            "definition" => {
                let settings: String =
                    (0..5).map(|_| self.setting()).map(|(key, value)| format!("[{key}] = {value}, ")).collect();
                let more = "values={a=1} flags={on=true} paragraphs={TEXT} update=NOTHING animations={walk={1,2,up={3}},vanish={4}}";
                format!("{{ {settings}{} }}", self.dice.word(more))
            }
            "field" => format!("'{}'", self.dice.pick(&Field::all().collect::<Vec<_>>()).0),
            "test" => format!("'{}{}'", ["", "", "not "][self.dice.below(3)], self.dice.word(TESTS)),
            "action" => "function() ".to_owned() + &self.statement() + " end",
            "animation" => self.quoted("walk idle vanish"),
            "text" | "question" | "answer" => self.dice.word("'a' TEXT LONG HUGE").to_owned(),
            "format" => self.quoted("%99d%s %99.99f %a%q %c%i %-99s%.99s"),
            "pattern" => self.quoted("(a)(.-), %b() .*x %f[%w]%w+ [^x]*$ ()"),
            "packing" => self.quoted("i16z s1 !8Xi8d c999999 jz"),
            "list" => self.dice.word("LIST O R R[1]").to_owned(),
            "value" => self.dice.word(OTHERS).to_owned(),
            "name" | "key" | "to" | "what" => self.quoted("a b cpu narrow space pico8 lib.sums"),
            _ => self.dice.word(SMALL).to_owned(),
        }
    }

    /// A function and its arguments, as `pcall` takes them.
    fn call(&mut self, function: &Function) -> String {
        let name = function.name();
        let mut parameters: Vec<&str> = function.parameters().collect();
        for parameter in &mut parameters {
            *parameter = match *parameter {
                "name" if name.contains("film") => "film",
                "options" if name == "film" => "screening",
                "name" if name.contains("part") => "part",
                "name" if name.contains("scene") || name == "visited" => "scene",
                "name" if name == "kind" || name == "picture" => name,
                "test" if name == "also_if" => "action",
                "..." => self.dice.word("kind kind kind field x"),
                other => other,
            };
        }
        match name {
            "pick" | "also" if self.dice.one_in(3) => parameters = vec!["kind", "test", "x", "kind", "x", "y"],
            _ if self.dice.one_in(4) => parameters.truncate(self.dice.below(parameters.len() + 1).max(1)),
            _ => {}
        }
        let callee = if function.is_method() { format!("method '{name}'") } else { name.to_owned() };
        parameters.into_iter().fold(callee, |call, parameter| call + ", " + &self.argument(parameter))
    }

    fn any_call(&mut self) -> String {
        match self.dice.below(16) {
            0 => format!("spawn, {}, {}, {}", self.kind(), self.argument("x"), self.argument("y")),
            1 | 2 => {
                let (object, (name, value)) = (self.object(), self.setting());
                format!("set, {object}, {name}, {value}")
            }
            3 => format!("set, {}, {}, {}", self.object(), self.argument("field"), self.argument("x")),
            4 => match self.dice.below(4) {
                0 => format!("pick, {}, {}, '<', {}", self.kind(), self.argument("field"), self.argument("x")),
                1 => format!("run, {}, {}", self.dice.word("R[1] R[2] picked('hero')"), self.argument("value")),
                _ => format!("get, {}, {}", self.object(), self.argument("field")),
            },
            5 => {
                let (callee, parameters) = self.dice.word(OTHER_CALLS).split_once(':').unwrap();
                let parameters = parameters.split_terminator(',');
                parameters.fold(callee.to_owned(), |call, parameter| call + ", " + &self.argument(parameter))
            }
            _ => {
                let function = *self.dice.pick(&api::functions().collect::<Vec<_>>());
                self.call(function)
            }
        }
    }

    fn statement(&mut self) -> String {
        format!("keep({}, pcall({}))", 1 + self.dice.below(4), self.any_call())
    }

    /// It makes objects, and then some calls at its top level and in each of some frames.
    fn program(&mut self, frames: usize, calls: usize) -> String {
        let objects: String =
            (1..=4).map(|slot| format!("keep({slot}, pcall(spawn, {}, 60, 60))\n", self.kind())).collect();
        let mut block =
            |_| (0..calls).map(|_| format!("pcall(function() {} end)\n", self.statement())).collect::<String>();
        let (first, later): (_, Vec<String>) = (block(0), (0..frames).map(block).collect());
        let later = later.join("coroutine.yield()\n");
        format!("{PRELUDE}{objects}{first}local go = coroutine.create(function()\n{later}end)\n")
    }
}

fn with_code(cart: &Cart, source: &str) -> Arc<Cart> {
    keep("main.lua", source.as_bytes());
    Arc::new(with_file(cart.clone(), "main.lua", source))
}

/// Going back and playing the same input again must also give the same picture.
#[test]
fn in_any_order() {
    const FRAMES: usize = 24;
    campaign(20, || {
        let mut files = sampler();
        let part = "function _update() score = globals.score + 1 if frame() == 1 then win() leave_part() end end";
        files.insert("parts/car.part/main.lua".to_owned(), part.into());
        let cart = read(&files);
        move |dice| {
            let odds = *dice.pick(&[2, 5, 12]);
            let source = Writer { dice, cart: &cart, odds }.program(FRAMES, 16);
            // `_draw` runs even while dialogue or a film holds play.
            let source = source + "function _draw() coroutine.resume(go) end";
            let mut timeline = Timeline::new(with_code(&cart, &source), Boot::default().into());
            let mut player = Monkey::new(dice.below(usize::MAX) as u64);
            let failure = (0..FRAMES + 8).find_map(|_| timeline.step(&player.input()).err());
            if failure.is_none() && !timeline.machine().is_mid_frame() && dice.one_in(4) {
                let (end, picture) = (timeline.latest(), timeline.machine().frame().clone());
                timeline.seek(end / 2);
                while timeline.machine().frames() < end && timeline.redo().is_some() {}
                assert!(timeline.machine().frame().image == picture.image, "it went another way the second time");
            }
            if dice.one_in(4) {
                let edited = super::mutate::text(dice, &source, &source);
                play_on_as(dice, timeline.machine(), Arc::new(with_file(cart.clone(), "main.lua", &edited)));
            }
            if timeline.latest() > 0 { Verdict::Taken } else { Verdict::Refused }
        }
    });
}

fn time_step(machine: &mut Machine) -> Duration {
    let start = ProcessTime::now();
    drop(machine.step(&Input::default()));
    start.elapsed()
}

/// One call is made over and over in a crowded cart. If its work is charged for, the step ends when its cycles do,
/// and the window can answer Esc.
#[test]
fn for_ever_in_a_crowded_cart() {
    /// Next to a step of plain Lua.
    const MOST_TIMES_SLOWER: u32 = 40;
    campaign(4, || {
        let plain = "local t = {} while true do for i = 1, 99 do t[i] = { i } end end";
        let usual = time_step(&mut Machine::new(cart(plain).into(), Boot::default()));
        let cart = read(&crowded());
        move |dice| {
            let odds = *dice.pick(&[4, 12]);
            let mut writer = Writer { dice, cart: &cart, odds };
            let (setup, call) = (writer.program(0, 2), writer.any_call());
            let endless = format!("trace() while true do pcall({call}) end");
            let endless = if dice.one_in(2) { endless } else { format!("function _draw() {endless} end") };
            let source = format!("{setup}for i = 1, 255 do give(LONG:sub(1, 36) .. i) end\n{endless}");
            let (mut machine, mut has_begun) = (Machine::new(with_code(&cart, &source), Boot::default()), false);
            for _ in 0..20 {
                let time = time_step(&mut machine);
                assert!(time < usual * MOST_TIMES_SLOWER, "a step took {time:.0?}, against {usual:.0?}: {call}");
                if has_begun {
                    return Verdict::Taken;
                }
                has_begun = machine.take_log().contains(&LogLine::Trace(String::new()));
            }
            Verdict::Refused
        }
    });
}
