use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// The fewest bytes that are sure to cover a huge page.
const LARGE: usize = 4 << 20;

/// An array's numbers.
#[derive(Debug)]
pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    /// Memory that asks for huge pages: faulting in small ones takes longer than reading the file.
    Pages(MmapMut),
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn zeros(count: usize) -> Self {
        let bytes = count.saturating_mul(size_of::<T>());
        let Some(Ok(pages)) = (bytes >= LARGE).then(|| MmapMut::map_anon(bytes)) else {
            return Self::Heap(vec![T::zeroed(); count]);
        };
        // A system that has none gives small pages all the same.
        #[cfg(target_os = "linux")]
        pages.advise(memmap2::Advice::HugePage).ok();
        Self::Pages(pages)
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self::Heap(values)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Pages(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Pages(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}
