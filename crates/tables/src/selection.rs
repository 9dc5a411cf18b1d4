use crate::Column;

/// Rows of a table, in ascending order.
#[derive(Clone, Debug)]
pub enum Selection {
    /// Every row of a table with this many.
    All(usize),
    /// These rows.
    Only(Vec<usize>),
}

impl Selection {
    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::All(len) => *len,
            Self::Only(rows) => rows.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where the `i`-th selected row is in the table.
    pub fn get(&self, i: usize) -> usize {
        match self {
            Self::All(_) => i,
            Self::Only(rows) => rows[i],
        }
    }

    /// Where each selected row is in the table.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|i| self.get(i))
    }

    /// Those of the rows that have a value in each of these columns.
    pub fn complete(&self, columns: &[Column<'_>]) -> Self {
        let complete = |&row: &usize| !columns.iter().any(|column| column.is_missing(row));
        Self::Only(self.iter().filter(complete).collect())
    }
}
