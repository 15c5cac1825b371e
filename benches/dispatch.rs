//! Compares the VM's dispatchers, and shows what fusion, specialisation and inline caches each add.
//! `cargo bench --bench dispatch -- json` picks programs by name.
//!
//! A dispatcher's column is its speed against the `match` loop's. A technique's is the speed of the default VM against
//! the same without that technique. The tunings take turns, and the least time of each counts.

mod choice;
mod programs;

use std::time::Instant;

use programs::{FOLDERS, Ratios, cells};
use railcart::lua::{Dispatcher, Lua, Options, Reply, Status, Tuning};

/// The time taken, and then what must not depend on the tuning: the output and the cycles.
fn run(source: &[u8], tuning: Tuning) -> (f64, (Vec<u8>, u64)) {
    let (mut lua, mut output) = (Lua::<Vec<u8>>::new(Options { tuning, ..Options::default() }), Vec::new());
    lua.register("print", |output, vm| {
        output.extend((0..vm.arg_count()).flat_map(|index| vm.display(vm.arg(index))));
        Ok(Reply::NONE)
    })
    .unwrap();
    let start = Instant::now();
    let main = lua.load(source, "program").unwrap();
    lua.start(main, &[]);
    assert_eq!(lua.run(&mut output, u64::MAX), Status::Finished);
    (start.elapsed().as_secs_f64(), (output, lua.cycles_used()))
}

fn best_seconds(source: &[u8], tunings: &[Tuning]) -> Vec<f64> {
    let (mut best, mut expected) = (vec![f64::INFINITY; tunings.len()], None);
    for _ in 0..programs::rounds() {
        for (best, &tuning) in best.iter_mut().zip(tunings) {
            let (seconds, outcome) = run(source, tuning);
            assert_eq!(*expected.get_or_insert(outcome.clone()), outcome, "{tuning:?}");
            *best = best.min(seconds);
        }
    }
    best
}

fn main() {
    let usual = Tuning::default();
    let lacking = [
        ("fusion", Tuning { fusion: false, ..usual }),
        ("specialising", Tuning { specialisation: false, ..usual }),
        ("inline caches", Tuning { inline_caches: false, ..usual }),
        ("all three", Tuning { fusion: false, specialisation: false, inline_caches: false, ..usual }),
    ];
    let dispatching =
        Dispatcher::ALL.iter().map(|&dispatcher| (format!("{dispatcher:?}"), Tuning { dispatcher, ..usual }));
    let (headings, tunings): (Vec<_>, Vec<_>) =
        dispatching.chain(lacking.map(|(name, t)| (name.to_owned(), t))).unzip();
    let column_of = |wanted| Dispatcher::ALL.iter().position(|&dispatcher| dispatcher == wanted).unwrap();
    println!("{:20}{:>8}{}", "program", "ms", headings.iter().map(|name| format!("{name:>14}")).collect::<String>());

    let mut ratios = Ratios::default();
    for (name, path) in FOLDERS.into_iter().flat_map(programs::chosen_in) {
        let seconds = best_seconds(&std::fs::read(path).unwrap(), &tunings);
        let [plain, default] = [Dispatcher::MatchLoop, usual.dispatcher].map(|wanted| seconds[column_of(wanted)]);
        let (dispatchers, techniques) = seconds.split_at(Dispatcher::ALL.len());
        let gains = dispatchers.iter().map(|time| plain / time).chain(techniques.iter().map(|time| time / default));
        let row: Vec<_> = gains.map(Some).collect();
        println!("{name:20}{:8.0}{}", default * 1e3, cells(&row));
        ratios.0.push(row);
    }
    println!("{:28}{}", "geometric mean", ratios.means());
}
