//! Tells Cargo about the folders embedded in the binary, picks the VM's dispatchers, and sets the stack on Windows.

fn main() {
    println!("cargo::rerun-if-changed=carts");
    println!("cargo::rerun-if-changed=bios/chain");
    println!("cargo::rerun-if-changed=bios/icons");
    println!("cargo::rerun-if-changed=bios/templates");

    println!("cargo::rustc-check-cfg=cfg(fusion, tail_calls)");
    let is_one_of =
        |variable: &str, values: &[&str]| std::env::var(variable).is_ok_and(|value| values.contains(&&*value));
    let has_assertions = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    if is_one_of("OPT_LEVEL", &["2", "3"]) && !has_assertions {
        println!("cargo::rustc-cfg=fusion");
        // Tail calls are jumps only where the optimiser is known to make them so.
        if is_one_of("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"]) {
            println!("cargo::rustc-cfg=tail_calls");
        }
    }

    // Windows gives the first thread 1 MiB unless it is told, and Lua needs `lua::STACK_BYTES`.
    if is_one_of("CARGO_CFG_TARGET_OS", &["windows"]) {
        let flag = if is_one_of("CARGO_CFG_TARGET_ENV", &["msvc"]) { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg={flag}{}", 8 << 20);
    }
    println!("cargo::rustc-check-cfg=cfg(windowed)");
}
