//! `coroutine`

use super::{Functions, add_library};
use crate::lua::value::{Tag, Value};
use crate::lua::vm::{Name, Then, ThreadState};
use crate::lua::{LuaError, NativeResult, Vm};

const FUNCTIONS: &Functions = &[
    ("coroutine.close", close),
    ("coroutine.create", |vm| {
        let thread = create(vm)?;
        vm.reply(thread)
    }),
    ("coroutine.isyieldable", |vm| {
        vm.reply(vm.can_yield(if vm.arg_count() == 0 { vm.running_thread() } else { thread_arg(vm)? }))
    }),
    ("coroutine.resume", resume),
    ("coroutine.running", |vm| vm.reply_all(&[vm.running_thread(), vm.is_main_thread(vm.running_thread()).into()])),
    ("coroutine.status", |vm| vm.reply(vm.name(status(vm, thread_arg(vm)?)))),
    ("coroutine.wrap", |vm| {
        let (resume, thread) = (vm.library().resume_wrapped, create(vm)?);
        let wrapper = vm.native_closure(resume, &[thread])?;
        vm.reply(wrapper)
    }),
    ("coroutine.yield", Vm::yield_arguments),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    vm.library().resume_wrapped = vm.library_function("coroutine.wrap", resume_wrapped, None);
    add_library(vm, "coroutine", FUNCTIONS).map(drop)
}

#[inline(always)]
fn thread_arg(vm: &Vm) -> Result<Value, LuaError> {
    Some(vm.arg(0)).filter(|value| value.tag == Tag::Thread).ok_or_else(|| vm.type_error(0, "thread"))
}

fn create(vm: &mut Vm) -> Result<Value, LuaError> {
    vm.charge(10);
    vm.new_coroutine(vm.function_arg(0)?)
}

fn status(vm: &Vm, thread: Value) -> Name {
    match vm.thread_state(thread) {
        ThreadState::Fresh | ThreadState::Suspended => Name::Suspended,
        ThreadState::Active if thread.is(vm.running_thread()) => Name::Running,
        ThreadState::Active => Name::Normal,
        ThreadState::Dead | ThreadState::Failed => Name::Dead,
    }
}

fn resume(vm: &mut Vm) -> NativeResult {
    let thread = thread_arg(vm)?;
    match vm.obstacle_to_resuming(thread) {
        None => vm.resume(thread, 1, Then::Resume),
        Some(obstacle) => {
            let message = vm.string(obstacle.as_bytes())?;
            vm.reply_all(&[false.into(), message.into()])
        }
    }
}

fn resume_wrapped(vm: &mut Vm) -> NativeResult {
    match vm.obstacle_to_resuming(vm.captured(0)) {
        None => vm.resume(vm.captured(0), 0, Then::Wrap),
        Some(obstacle) => Err(LuaError::new(obstacle)),
    }
}

fn close(vm: &mut Vm) -> NativeResult {
    let thread = thread_arg(vm)?;
    match status(vm, thread) {
        Name::Suspended | Name::Dead => vm.close_coroutine(thread),
        active => Err(LuaError::new(format!("cannot close a {} coroutine", active.text()))),
    }
}
