//! The shaders as text: they translate for every backend, and read their structs as Rust lays them.

mod twins;

use std::collections::HashSet;

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use rayon::prelude::*;
use terrella_places::Layer;
use terrella_planet::Choice;

use super::features::Features;
use super::pipelines::all_draws;
use super::source::{SHADERS, imports_and_code};
use crate::globe::display::{Display, Quality};

/// A field of a struct, in bytes.
#[derive(Debug, PartialEq)]
pub(super) struct UniformField {
    pub name: String,
    pub offset: usize,
    pub size: usize,
}

/// The named fields of a zeroable struct.
macro_rules! fields {
    ($type:ty: $($name:ident)*) => {
        [$(crate::globe::render::tests::UniformField {
            name: stringify!($name).to_owned(),
            offset: std::mem::offset_of!($type, $name),
            size: size_of_val(&<$type as bytemuck::Zeroable>::zeroed().$name),
        }),*]
    };
}
pub(super) use fields;

fn parse(source: &str) -> Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)))
}

/// The members of a struct in the shaders, and its size.
pub(super) fn members_of(name: &str) -> (Vec<UniformField>, usize) {
    let module = parse(&Features::new(&Display::default(), Quality::Low).source());
    let (_, named) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &named.inner else { panic!("{name}") };
    let field = |member: &naga::StructMember| UniformField {
        name: member.name.clone().unwrap(),
        offset: member.offset as usize,
        size: module.types[member.ty].inner.size(module.to_ctx()) as usize,
    };
    (members.iter().map(field).collect(), *span as usize)
}

pub(super) fn assert_laid_out_alike(name: &str, size: usize, fields: &[UniformField]) {
    let (members, span) = members_of(name);
    assert_eq!((members.as_slice(), span), (fields, size));
}

/// Features change only constants, so these take every value that each has: every layer, and every
/// quality with clouds, with every overlay, and under a layer that is opaque and one that is not.
fn variants() -> Vec<Features> {
    let plain = Display::default();
    let lined = Display {
        rivers: true,
        contours: true,
        graticule: true,
        debug: true,
        towns: true,
        ..plain
    };
    let displays = [plain, Display { layer: Layer::Wind, layer_opacity: 0.5, ..lined }];
    let by_quality =
        Quality::ALL.iter().map(|&quality| displays.map(|d| Features::new(&d, quality)));
    let layers = Layer::ALL.iter().zip(Quality::ALL.iter().copied().cycle());
    let by_layer =
        layers.map(|(&layer, quality)| Features::new(&Display { layer, ..plain }, quality));
    by_layer.chain(by_quality.flatten()).collect()
}

fn validated(source: &str) -> (Module, ModuleInfo) {
    let module = parse(source);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

/// Every entry point at once.
fn translate(module: &Module, info: &ModuleInfo) {
    let options = hlsl::Options::default();
    let whole = hlsl::PipelineOptions::default();
    let written = hlsl::Writer::new(String::new(), &options, &whole).write(module, info, None);
    assert!(written.unwrap().entry_point_names.iter().all(Result::is_ok));

    // The version of macOS 10.14.
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (_, written) = msl::write_string(module, info, &options, &Default::default()).unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok));

    assert!(!spv::write_vec(module, info, &Default::default(), None).unwrap().is_empty());
}

#[test]
fn every_variant_translates_to_hlsl_msl_and_spir_v() {
    let draws: Vec<_> = variants().into_iter().flat_map(all_draws).collect();
    let modules: HashSet<Features> = draws.iter().map(|draw| draw.features).collect();
    modules.into_par_iter().for_each(|features| {
        let (module, info) = validated(&features.source());
        let has =
            |stage, name| module.entry_points.iter().any(|e| (e.stage, &*e.name) == (stage, name));
        for draw in draws.iter().filter(|draw| draw.features == features) {
            assert!(
                has(ShaderStage::Vertex, draw.vertex) && has(ShaderStage::Fragment, draw.fragment)
            );
        }
        translate(&module, &info);
    });
    let (module, info) = validated(include_str!("../../../../shaders/post/present.wgsl"));
    translate(&module, &info);
    for quality in [Quality::Low, Quality::High] {
        let (module, info) = validated(&super::composite::source(quality));
        translate(&module, &info);
        let (module, info) =
            validated(&super::labels::source(super::target::PICTURE_FORMAT, quality));
        translate(&module, &info);
    }
}

#[test]
fn built_ins_that_can_give_nan_are_called_only_through_their_guards() {
    let unsafe_calls = "sqrt inverseSqrt pow log log2 normalize asin acos atan2 smoothstep";
    for (name, text) in SHADERS.iter().filter(|(name, _)| *name != "common/maths") {
        for line in text.lines().map(|line| line.split("//").next().unwrap()) {
            let called = line.split('(').rev().skip(1).filter_map(|before| {
                before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()
            });
            for function in called {
                assert!(!unsafe_calls.split(' ').any(|f| f == function), "{name}.wgsl: {line}");
            }
        }
    }
}

#[test]
fn no_line_of_a_shader_passes_100_columns() {
    for (name, text) in SHADERS {
        assert_eq!(text.lines().find(|line| line.chars().count() > 100), None, "{name}.wgsl");
    }
}

/// Each file that a shader imports from, and the names.
fn imports(text: &str) -> Vec<(String, Vec<&str>)> {
    let statements = imports_and_code(text).0.split("#import terrella::").skip(1);
    let parsed = statements.map(|statement| {
        let (path, names) = statement.rsplit_once("::").unwrap();
        (path.replace("::", "/"), words(names).collect())
    });
    parsed.collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[test]
fn each_shader_compiles_with_only_what_it_imports_and_imports_nothing_more() {
    let text_of = |path: &str| SHADERS.iter().find(|(name, _)| *name == path).expect(path).1;
    SHADERS.par_iter().for_each(|&(name, text)| {
        let mut needed = vec![name.to_owned()];
        let mut next = 0;
        while let Some(path) = needed.get(next).cloned() {
            for (import, _) in imports(text_of(&path)) {
                assert_ne!(import, name, "it imports itself through {path}");
                if !needed.contains(&import) {
                    needed.push(import);
                }
            }
            next += 1;
        }
        let features = Features::new(&Display::default(), Quality::High);
        parse(&features.joined(needed.iter().map(|path| text_of(path))));
        for (path, items) in imports(text) {
            for item in items {
                let has = |text: &str| words(imports_and_code(text).1).any(|word| word == item);
                assert!(has(text) && has(text_of(&path)), "{name} imports {item} from {path}");
            }
        }
    });
}
