//! Tiled's two encodings as one tree. XML is given the shape of the JSON, with its numbers left as text.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use roxmltree::{Document, ParsingOptions};
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::cart::text::{decode, line_at, quoted};
use crate::cart::{CartError, Result, refuse};
use crate::limits::{IMPORTED_TILES, NAME_BYTES};

/// As for JSON, whose reader has a limit of its own.
const DEEPEST: usize = 100;

/// Reads what either encoding has at a key. What is missing or of the wrong type is empty.
pub trait Node {
    fn number(&self, key: &str) -> Option<f64>;
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Value];
    fn properties(&self) -> Properties;

    /// 0 if it is missing.
    fn whole(&self, key: &str) -> i32 {
        self.number(key).unwrap_or(0.0).round().clamp(-FAR, FAR) as i32
    }

    fn is(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    fn is_visible(&self) -> bool {
        self.number("visible") != Some(0.0)
    }

    /// Tiled has called it both.
    fn class(&self) -> &str {
        Some(self.text("class")).filter(|class| !class.is_empty()).unwrap_or(self.text("type")).trim()
    }
}

/// Beyond anything that the machine holds, and small enough that sums of a few cannot overflow.
pub const FAR: f64 = (1 << 26) as f64;

/// By name, in the file's order. The members of a class are named after it and them.
pub type Properties = Vec<(String, Value)>;

pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(is_on) => Some(f64::from(*is_on)),
        Value::String(text) if text.trim() == "true" => Some(1.0),
        Value::String(text) if text.trim() == "false" => Some(0.0),
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    }
}

impl Node for Value {
    fn number(&self, key: &str) -> Option<f64> {
        as_number(&self[key])
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn properties(&self) -> Properties {
        fn add(name: String, value: &Value, properties: &mut Properties) {
            match value {
                Value::Object(members) => {
                    // Every member has a copy, and no longer name is of use.
                    let name = &name[..name.floor_char_boundary(2 * NAME_BYTES)];
                    members.iter().for_each(|(member, value)| add(format!("{name}_{member}"), value, properties))
                }
                _ => properties.push((name, value.clone())),
            }
        }
        let mut properties = Properties::new();
        for property in self.list("properties") {
            let name = property.text("name").trim().to_owned();
            match property.text("type") {
                // Its number means nothing outside the map.
                "object" => properties.push((name, Value::Null)),
                _ => add(name, &property["value"], &mut properties),
            }
        }
        // Before Tiled 1.2 they were not a list.
        self["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| add(name.clone(), value, &mut properties));
        properties
    }
}

/// Properties as a node, with their names as the console spells its own.
pub fn settings_of(node: &Value) -> Value {
    Value::Object(node.properties().into_iter().map(|(name, value)| (plain_name(&name), value)).collect())
}

pub fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_").replace("color", "colour")
}

/// `#rrggbb` or `#aarrggbb`, as red, green, blue and alpha.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() == 6 { u8::MAX } else { alpha }])
}

pub fn parse(bytes: &[u8]) -> Result<Value> {
    let text = decode(bytes)?;
    if text.trim_start().starts_with('<') { from_xml(&text) } else { from_json(&text) }
}

fn from_json(text: &str) -> Result<Value> {
    #[derive(serde::Deserialize)]
    struct Outline {
        layers: Option<IgnoredAny>,
        width: Option<Value>,
        height: Option<Value>,
        infinite: Option<Value>,
        properties: Option<Value>,
    }
    // A tree of numbers takes many times the memory of its text, so a map's size is looked at first.
    if let Ok(Outline { layers: Some(_), width, height, infinite, properties }) = serde_json::from_str(text) {
        super::check_size(
            &json!({ "width": width, "height": height, "infinite": infinite, "properties": properties }),
        )?;
    }
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        CartError::new(format!("this is not valid JSON: {}", cause.split(" at line ").next().unwrap_or(&cause)))
            .at_line(error.line())
    })
}

fn from_xml(text: &str) -> Result<Value> {
    // Old maps have a document type. None has entities, a few of which can stand for gigabytes.
    if let Some(at) = text.find("<!ENTITY") {
        return Err(CartError::new("it defines an XML entity, which Tiled never does").at_line(line_at(text, at)));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: IMPORTED_TILES as u32, ..ParsingOptions::default() };
    let skipped = text.len() - text.trim_start().len();
    let document = Document::parse_with_options(&text[skipped..], options).map_err(|error| {
        let line = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => text.lines().count(),
            _ => error.pos().row as usize + text[..skipped].matches('\n').count(),
        };
        CartError::new(format!("this is not valid XML: {error}")).at_line(line)
    })?;
    let mut root = element(document.root_element(), 0)?;
    root["type"] = document.root_element().tag_name().name().into();
    Ok(root)
}

fn attributes(node: roxmltree::Node) -> Map<String, Value> {
    node.attributes().map(|attribute| (attribute.name().to_owned(), attribute.value().into())).collect()
}

fn element(node: roxmltree::Node, depth: usize) -> Result<Value> {
    if depth > DEEPEST {
        refuse!("its parts are nested more than {DEEPEST} deep");
    }
    let (mut own, mut lists) = (attributes(node), BTreeMap::<&str, Vec<Value>>::new());
    let parent = node.tag_name().name();
    for child in node.children().filter(roxmltree::Node::is_element) {
        let name = child.tag_name().name();
        if name == "data" {
            own.extend(attributes(child));
            let chunks = child.children().filter(|chunk| chunk.has_tag_name("chunk"));
            lists.entry("chunks").or_default().extend(chunks.map(|chunk| {
                Value::Object(attributes(chunk).into_iter().chain([("data".to_owned(), data(chunk))]).collect())
            }));
            own.insert("data".to_owned(), data(child));
            continue;
        }
        let mut value = element(child, depth + 1)?;
        let mut listed = |key: &'static str, value: Value| lists.entry(key).or_default().push(value);
        match (parent, name) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                value["type"] = if name == "layer" { "tilelayer" } else { name }.into();
                listed("layers", value);
            }
            ("map", "tileset") => listed("tilesets", value),
            ("tileset", "tile") => listed("tiles", value),
            ("objectgroup", "object") => listed("objects", value),
            (_, "property" | "item" | "frame") => listed("items", typed(value, child)),
            (_, "properties" | "animation") => _ = own.insert(name.to_owned(), value["items"].take()),
            (_, "ellipse" | "point" | "capsule") => _ = own.insert(name.to_owned(), true.into()),
            (_, "polygon" | "polyline") => {
                let points = value.text("points").split_whitespace().filter_map(|point| point.split_once(','));
                own.insert(name.to_owned(), points.map(|(x, y)| json!({ "x": x, "y": y })).collect());
            }
            (_, "image") => {
                let names =
                    [("source", "image"), ("width", "imagewidth"), ("height", "imageheight"), ("data", "imagedata")];
                own.extend(names.map(|(theirs, ours)| (ours.to_owned(), value[theirs].take())));
                own.insert(
                    "transparentcolor".to_owned(),
                    format!("#{}", value.text("trans").trim_start_matches('#')).into(),
                );
            }
            _ => {
                value["text"] = child.text().unwrap_or_default().into();
                own.insert(name.to_owned(), value);
            }
        }
    }
    own.extend(lists.into_iter().map(|(key, list)| (key.to_owned(), list.into())));
    Ok(own.into())
}

/// Gives a property's value the type that it would have in JSON.
fn typed(mut property: Value, node: roxmltree::Node) -> Value {
    property["value"] = match property.text("type") {
        "bool" => property.is("value").into(),
        "int" | "float" => property.number("value").into(),
        "class" => Value::Object(property.properties().into_iter().collect()),
        "list" => property.list("items").into(),
        _ => property["value"].as_str().or(node.text()).unwrap_or_default().into(),
    };
    property
}

/// Tiles that are written as elements come out as a list with commas.
fn data(node: roxmltree::Node) -> Value {
    let tiles = node.children().filter(|tile| tile.has_tag_name("tile"));
    let listed: String = tiles.flat_map(|tile| [tile.attribute("gid").unwrap_or("0"), ","]).collect();
    if listed.is_empty() { node.text().unwrap_or_default().into() } else { listed.into() }
}

pub fn from_base64(text: &str) -> Result<Vec<u8>> {
    let packed: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    base64::prelude::BASE64_STANDARD
        .decode(packed)
        .map_err(|error| CartError::new(format!("its base64 is damaged ({error})")))
}

/// The `count` global ids of a layer or one of its chunks. No more than that is ever unpacked.
pub fn global_ids(data: &Value, layer: &Value, count: usize) -> Result<Vec<u32>> {
    let not_a_tile = |word: &str| CartError::new(format!("{} is not a tile", quoted(word)));
    let ids: Vec<u32> = match (data, layer.text("encoding")) {
        (Value::Array(ids), _) => {
            let id =
                |id: &Value| id.as_u64().and_then(|id| id.try_into().ok()).ok_or_else(|| not_a_tile(&id.to_string()));
            ids.iter().take(count + 1).map(id).collect::<Result<_>>()?
        }
        (Value::String(text), "base64") => {
            let (packed, mut bytes) = (from_base64(text)?, Vec::new());
            let damaged = |error| CartError::new(format!("its tiles are damaged ({error})"));
            let reader: Box<dyn Read> = match layer.text("compression") {
                "" => Box::new(&packed[..]),
                "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
                "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
                "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..]).map_err(damaged)?),
                other => refuse!("its tiles are packed with {}, and not with gzip, zlib or zstd", quoted(other)),
            };
            reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(damaged)?;
            bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)).collect()
        }
        (Value::String(text), "csv" | "") => {
            let words = text
                .split(|character: char| character == ',' || character.is_whitespace())
                .filter(|word| !word.is_empty());
            words.take(count + 1).map(|word| word.parse().map_err(|_| not_a_tile(word))).collect::<Result<_>>()?
        }
        (Value::String(_), other) => refuse!("its tiles are encoded as {}, and not as csv or base64", quoted(other)),
        _ => Vec::new(),
    };
    match ids.len() {
        found if found == count || found == 0 => Ok(ids),
        found if found < count => refuse!("it has {found} of its {count} tiles"),
        _ => refuse!("it has more than its {count} tiles"),
    }
}
