//! The filters that turn a video's pictures into a film's. They are all ones that every build of ffmpeg has.

use super::probe::{Probe, Transfer};
use crate::flic::Rate;
use crate::import::film::{FilmOptions, Fit};

/// Without these, colours come out two levels dark and at half the width.
const SCALING: &str = "flags=bicubic+accurate_rnd+full_chroma_int";

/// The film starts `lead` seconds after the place that ffmpeg was told to seek to.
pub fn of(probe: &Probe, (width, height): (usize, usize), rate: Rate, lead: f64, options: &FilmOptions) -> String {
    let picture = &probe.picture;
    let fields = if picture.is_interlaced { "yadif=deint=interlaced," } else { "" };
    let Rate { frames, seconds } = rate;
    // Even a source shorter than half a frame gives one.
    let last = if probe.seconds.is_some_and(|length| length < rate.seconds_of(1)) { "pass" } else { "round" };
    // ffmpeg fills in a late start itself. `fps` would do so again whenever the picture changes size.
    let timing = format!("setpts=PTS-{lead:.3}/TB,fps={frames}/{seconds}:eof_action={last},trim=start=0");
    // `sar` is the shape of the source's pixels, and `dar` that of its picture.
    let fit = match options.fit.unwrap_or(Fit::Letterbox) {
        Fit::Stretch => format!("scale={width}:{height}"),
        Fit::Crop => format!(
            "crop='max(2,min(iw,ih*{width}/{height}/sar))':'max(2,min(ih,iw*sar*{height}/{width}))',scale={width}:{height}"
        ),
        Fit::Letterbox => format!("scale='clip(round({height}*dar),1,{width})':'clip(round({width}/dar),1,{height})'"),
    };
    let matrix = if picture.implies_bt709 { ":in_color_matrix=bt709" } else { "" };
    let tones = picture.transfer.map_or(String::new(), tone_mapping);
    let bars = if options.key.is_some() { "black@0" } else { "black" };
    format!(
        "{fields}{timing},{fit}:{SCALING}{matrix},{tones}format=rgba,pad={width}:{height}:(ow-iw)/2:(oh-ih)/2:{bars}"
    )
}

/// From BT.2100 to BT.709. Light is exact up to half of HDR's reference white, and above that is eased in under ours.
/// ffmpeg's own `tonemap` needs `zscale`, which many builds lack.
fn tone_mapping(transfer: Transfer) -> String {
    const WHITE_NITS: u32 = 203;
    const PRIMARIES: &str = "1.6605:-0.5876:-0.0728:0:-0.1246:1.1329:-0.0083:0:-0.0182:-0.1006:1.1187";
    let nits = match transfer {
        Transfer::Hlg => "1000*pow(if(lt(ld(0),0.5),ld(0)^2/3,(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12),1.2)",
        Transfer::Pq => "10000*pow(max(st(1,ld(0)^(32/2523))*4096-3424,0)/(32*(2413-2392*ld(1))),16384/2610)",
    };
    // Each curve takes a level from 0 to 1 in variable 0.
    let curve = |expression: &str| {
        let channels = ["r", "g", "b"].map(|channel| format!("{channel}='st(0,val/maxval);maxval*({expression})'"));
        format!("lutrgb={}", channels.join(":"))
    };
    let light = curve(&format!("st(0,{nits}/{WHITE_NITS});if(lt(ld(0),0.5),ld(0),1-0.25/ld(0))"));
    format!("format=rgb48le,{light},colorchannelmixer={PRIMARIES},{},", curve("ld(0)^(1/2.4)"))
}
