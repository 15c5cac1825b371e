//! The sample carts and the templates are embedded as whole folders, which Cargo cannot see by itself.

fn main() {
    println!("cargo::rerun-if-changed=carts");
    println!("cargo::rerun-if-changed=bios/templates");
}
