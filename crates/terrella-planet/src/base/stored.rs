//! The named layers through which each stage hands its results to a save and gets them back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::Pod;

/// The error says what is wrong with the layers.
pub type Stored<T> = Result<T, String>;

/// A number type that a layer can hold.
pub trait LayerElement: Pod + Send + Sync {
    const TYPE: &'static str;

    fn is_valid(self) -> bool {
        true
    }
}

impl LayerElement for u8 {
    const TYPE: &'static str = "u8";
}

impl LayerElement for u16 {
    const TYPE: &'static str = "u16";
}

impl LayerElement for u32 {
    const TYPE: &'static str = "u32";
}

impl LayerElement for f32 {
    const TYPE: &'static str = "f32";

    /// No quantity on a planet comes near this, and sums and squares of it stay finite.
    fn is_valid(self) -> bool {
        self.abs() < 1e15
    }
}

pub struct LayerView<'a> {
    pub name: String,
    pub element_type: &'static str,
    pub element_bytes: usize,
    pub bytes: &'a [u8],
}

#[derive(Default)]
pub struct LayerSink<'a> {
    pub layers: Vec<LayerView<'a>>,
}

impl<'a> LayerSink<'a> {
    pub fn put<T: LayerElement>(&mut self, name: &'static str, values: &'a [T]) {
        self.layers.push(LayerView {
            name: name.to_owned(),
            element_type: T::TYPE,
            element_bytes: size_of::<T>(),
            bytes: bytemuck::cast_slice(values),
        });
    }

    /// Puts a prefix before the name of each layer that `store` puts.
    pub fn under(&mut self, prefix: &str, store: impl FnOnce(&mut Self)) {
        let first = self.layers.len();
        store(self);
        self.layers[first..].iter_mut().for_each(|layer| layer.name.insert_str(0, prefix));
    }

    /// The layers as a save would give them back.
    pub fn as_source(&self) -> LayerSource<'a> {
        let entry = |layer: &LayerView<'a>| {
            (layer.name.clone(), (layer.element_type.to_owned(), layer.bytes.into()))
        };
        LayerSource { layers: self.layers.iter().map(entry).collect() }
    }
}

#[derive(Default)]
pub struct LayerSource<'a> {
    /// Each layer's element type and bytes, by name.
    pub layers: BTreeMap<String, (String, Cow<'a, [u8]>)>,
}

impl LayerSource<'_> {
    /// Takes out the layers whose names have a prefix, and takes that off them.
    pub fn under(&mut self, prefix: &str) -> Self {
        let taken = self.layers.extract_if(.., |name, _| name.starts_with(prefix));
        Self {
            layers: taken.map(|(name, layer)| (name[prefix.len()..].to_owned(), layer)).collect(),
        }
    }

    pub fn take<T: LayerElement>(&mut self, name: &str) -> Stored<Vec<T>> {
        let (element_type, bytes) =
            (self.layers.remove(name)).ok_or_else(|| format!("the layer {name} is missing"))?;
        if element_type != T::TYPE || bytes.len() % size_of::<T>() != 0 {
            return Err(format!("the layer {name} does not hold {} values", T::TYPE));
        }
        let values: Vec<T> = bytemuck::pod_collect_to_vec(&bytes);
        if values.iter().all(|value| value.is_valid()) {
            Ok(values)
        } else {
            Err(format!("the layer {name} holds an impossible value"))
        }
    }
}
