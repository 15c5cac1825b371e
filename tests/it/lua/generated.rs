//! Generated programs do the same however the VM is tuned or paused, and the same as in the reference Lua.

use railcart::lua::{Dispatcher, Tuning};

use super::dice::{Dice, seeds};
use super::generator::Program;
use super::reference;
use super::transcript::{Pace, Recorder, first_difference};

const BATCH: usize = 50;
const MOST_REPORTS: usize = 20;

/// Every dispatcher, each with some speed-ups switched off and one of them in slices.
fn variations(seed: u64, usual: Tuning) -> Vec<(Tuning, Pace)> {
    let mut dice = Dice::new(!seed);
    let sliced = *dice.pick(Dispatcher::ALL);
    let vary = |&dispatcher: &Dispatcher| {
        let [fusion, specialisation, inline_caches] = [(); 3].map(|()| !dice.one_in(4));
        let tuning = Tuning { dispatcher, fusion, specialisation, inline_caches, ..usual };
        (tuning, if dispatcher == sliced { Pace::InSlices(seed) } else { Pace::AtOnce })
    };
    let mut variations: Vec<_> = Dispatcher::ALL.iter().map(vary).collect();
    if seed.is_multiple_of(10) {
        variations.push((usual, Pace::Collecting(seed)));
    }
    if seed % 4 == 3 {
        variations.push((Tuning { dispatcher: *dice.pick(Dispatcher::ALL), ..usual }, Pace::Watched(seed)));
    }
    variations
}

fn disagreement(recorder: &mut Recorder, seed: u64, program: &str, reference: Option<&Vec<u8>>) -> Option<String> {
    let tuning = Tuning { collect_always: seed % 500 == 1, ..Tuning::default() };
    let usual = recorder.record(program, tuning, Pace::AtOnce);
    if let Some(difference) = reference.and_then(|expected| first_difference(expected, &usual.output)) {
        return Some(format!("going by the reference, {difference}"));
    }
    variations(seed, tuning).into_iter().find_map(|(tuning, pace)| {
        let varied = recorder.record(program, tuning, pace);
        let costs = [&usual, &varied].map(|run| (run.cycles, run.memory));
        let difference = first_difference(&usual.output, &varied.output).or_else(|| {
            (costs[0] != costs[1] && !matches!(pace, Pace::Collecting(_)))
                .then(|| format!("cycles and memory should be {:?} but are {:?}", costs[0], costs[1]))
        })?;
        Some(format!("with {tuning:?} and {pace:?}, {difference}"))
    })
}

fn report(recorder: &mut Recorder, seed: u64, program: Program) -> String {
    let mut judge = |text: &str| {
        disagreement(recorder, seed, text, reference::outputs(&[text]).as_ref().map(|outputs| &outputs[0]))
    };
    let reduced = program.reduced(|text| judge(text).is_some());
    let numbered = (1..).zip(reduced.lines()).filter(|(_, line)| !line.is_empty());
    let listing: String = numbered.map(|(number, line)| format!("{number:4} {line}\n")).collect();
    format!("seed {seed}: {}\n{listing}", judge(&reduced).unwrap_or_default())
}

#[test]
fn generated_programs_agree_with_themselves_and_the_reference() {
    let (mut recorder, mut reports) = (Recorder::new(), Vec::new());
    for batch in seeds(100).collect::<Vec<_>>().chunks(BATCH) {
        let programs: Vec<_> = batch.iter().map(|&seed| Program::new(seed)).collect();
        let expected = reference::outputs(&programs.iter().map(|program| &*program.text).collect::<Vec<_>>());
        for (index, (&seed, program)) in batch.iter().zip(programs).enumerate() {
            if disagreement(&mut recorder, seed, &program.text, expected.as_ref().map(|outputs| &outputs[index]))
                .is_some()
            {
                reports.push(report(&mut recorder, seed, program));
            }
        }
        if reports.len() >= MOST_REPORTS {
            break;
        }
    }
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}

/// Programs that failed at their first statement would agree too.
#[test]
fn generated_programs_run_to_their_end_and_mostly_succeed_on_the_way() {
    let (mut recorder, mut successes, mut failures) = (Recorder::new(), 0, 0);
    for seed in 0..60 {
        let output = recorder.record(&Program::new(seed).text, Tuning::default(), Pace::AtOnce).output;
        let output = String::from_utf8_lossy(&output);
        assert!(output.ends_with('\n'), "seed {seed}: {:?}", output.lines().last());
        successes += output.matches("\ntrue\t").count();
        failures += output.matches("\nfalse\tprogram:").count();
    }
    assert!(successes > failures && failures > 100, "{successes} calls succeeded and {failures} failed");
}
