//! `events`: a cart's event sheets as Lua, to read or to keep.

use std::path::Path;

use super::{Failed, open};
use crate::cart::text::{fold, quoted};
use crate::cart::{CartError, Origin, Scene};
use crate::host::{carts, terminal};
use crate::stage::compile;

#[derive(clap::Args)]
pub struct Flags {
    /// Only this scene's sheet
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Only the sheet that runs in every scene
    #[arg(long, conflicts_with = "scene")]
    cart_only: bool,
    /// Write the Lua into the cart and remove the sheets, instead of printing it
    #[arg(long)]
    for_good: bool,
}

pub fn events(name: &Path, flags: &Flags) -> Result<(), Failed> {
    let opened = open(name)?;
    let (mut cart, wanted) = (opened.cart, flags.scene.as_deref().map(fold));
    let refusal = |cause: String| CartError::new(cause).within(name.display());
    if let Some(scene) =
        flags.scene.as_ref().filter(|_| !cart.scenes.iter().any(|scene| Some(fold(&scene.name)) == wanted))
    {
        return Err(refusal(format!("there is no scene called {}", quoted(scene))).into());
    }
    let is_chosen = |scene: Option<&Scene>| match scene {
        Some(scene) => !flags.cart_only && wanted.as_ref().is_none_or(|wanted| *wanted == fold(&scene.name)),
        None => wanted.is_none(),
    };
    if !flags.for_good {
        let sheets = compile::sheets(&cart).filter(|(scene, _)| is_chosen(*scene));
        terminal::out(
            sheets.map(|(scene, _)| compile::sheet(&cart, scene).source).collect::<Vec<_>>().join("\n").trim_end(),
        );
        return Ok(());
    }
    let Origin::Local(path) = opened.origin else {
        return Err(refusal("a bundled cart cannot be changed. Make a copy with \"railcart unpack\"".to_owned()).into());
    };
    let file = compile::for_good(&mut cart, is_chosen).map_err(|error| error.within(name.display()))?;
    carts::save(&path, &cart)?;
    terminal::out(format_args!("The events are now in {file}, which main.lua requires."));
    Ok(())
}
