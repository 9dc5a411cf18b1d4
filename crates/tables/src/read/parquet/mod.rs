//! Parquet files, and the folders of them that Spark writes.

mod column;

use std::path::Path;

use bytes::Bytes;
use parquet::file::reader::{FileReader, SerializedFileReader};
use rayon::prelude::*;

use self::column::Chunk;
use super::grid::Grid;
use super::source::Source;
use super::{Fault, Reading};
use crate::cells::Cells;
use crate::spelling;
use crate::table::{Contents, Form};

/// About how many cells are turned from columns into rows at a time.
const BATCH: usize = 1 << 17;

#[derive(Default)]
struct Parts {
    names: Option<Vec<String>>,
    grid: Grid,
}

pub(super) fn read(source: Source, reading: &Reading) -> Result<Contents, Fault> {
    let mut parts = Parts::default();
    parts.add(source)?;
    Ok(parts.grid.finish(parts.names, Form::Array, reading))
}

pub(super) fn read_folder(folder: &Path, reading: &Reading) -> Result<Contents, Fault> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>, Fault>>()?;
    let has_folders = paths.iter().any(|path| path.is_dir());
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "parquet"));
    if paths.is_empty() || has_folders {
        return Err("it is a folder, and not just the parts of one Parquet table".into());
    }
    // So that part 10 comes after part 9.
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    let mut parts = Parts::default();
    for path in paths {
        let added = Source::open(&path).and_then(|source| parts.add(source));
        added.map_err(|fault| format!("{}: {fault}", path.display()))?;
    }
    Ok(parts.grid.finish(parts.names, Form::Array, reading))
}

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("it is not a readable Parquet file: {error}")
}

impl Parts {
    fn add(&mut self, source: Source) -> Result<(), Fault> {
        let file = SerializedFileReader::new(Bytes::from(source.into_bytes()?));
        let file = file.map_err(unreadable)?;
        let schema = file.metadata().file_metadata().schema_descr();
        let name = |index| match schema.column(index) {
            column if column.max_rep_level() > 0 && column.path().parts().len() <= 3 => {
                column.path().parts()[0].clone()
            }
            column => column.path().string(),
        };
        let names = (0..schema.num_columns()).map(|index| spelling::tidy(&name(index)).into());
        let names: Vec<String> = names.collect();
        if names.is_empty() {
            return Err("it has no columns".into());
        } else if *self.names.get_or_insert_with(|| names.clone()) != names {
            return Err("its columns are not those of the parts before it".into());
        }
        self.grid.width = names.len();
        let lens = file.metadata().row_groups().iter().map(|group| group.num_rows().try_into());
        let lens: Vec<usize> = lens.collect::<Result<_, _>>().map_err(unreadable)?;
        self.grid
            .reserve(lens.iter().fold(self.grid.len(), |sum, &len| sum.saturating_add(len)))?;
        for (index, len) in lens.into_iter().enumerate() {
            let group = file.get_row_group(index).map_err(unreadable)?;
            let chunks = (0..names.len()).map(|column| Chunk::open(group.as_ref(), column));
            let chunks = chunks.collect::<Result<_, _>>().map_err(unreadable)?;
            self.add_rows(chunks, len).map_err(unreadable)?;
        }
        Ok(())
    }

    fn add_rows(&mut self, mut chunks: Vec<Chunk>, len: usize) -> Result<(), Fault> {
        let step = BATCH.div_ceil(chunks.len());
        for start in (0..len).step_by(step) {
            let rows = step.min(len - start);
            let columns = chunks.par_iter_mut().map(|chunk| chunk.read(rows));
            let columns: Vec<Cells> = columns.collect::<Result<_, _>>()?;
            for row in 0..rows {
                columns.iter().for_each(|column| self.grid.cells.push_from(column, row));
            }
        }
        Ok(())
    }
}
