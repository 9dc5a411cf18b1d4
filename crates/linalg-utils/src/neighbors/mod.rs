//! Exact nearest neighbours: by a k-d tree in few dimensions, and by screened tiles in many.

mod screen;
mod tree;

use std::sync::OnceLock;

use mercer_core::{RowMajor, Rows};
use screen::Screen;
use tree::Tree;
pub use tree::spatial_order;

use crate::parallel;

/// One of a query's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Neighbor {
    /// Its squared Euclidean distance from the query.
    pub squared_distance: f64,
    /// Which point it is.
    pub row: usize,
}

/// How neighbours are searched for. Below 16 columns, both ways give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// A k-d tree.
    Tree,
    /// Every point, in tiles of low precision, with an exact look at those that could be among the nearest.
    Tiles,
}

/// Points to search among. Of points equally far from a query, the earlier one is the nearer.
///
/// ```
/// use mercer_linalg_utils::{NeighborSearch, faer::mat};
///
/// let search = NeighborSearch::new((&mat![[0.0], [4.0], [2.0]]).into());
/// let found = search.nearest((&mat![[3.0]]).into(), 2);
/// assert_eq!([found[0][0].row, found[0][1].row], [1, 2]);
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NeighborSearch {
    points: RowMajor,
    /// Built at the first search.
    #[cfg_attr(feature = "serde", serde(skip))]
    index: OnceLock<Index>,
}

#[derive(Clone, Debug)]
enum Index {
    Tree(Tree),
    Tiles(Box<Screen>),
}

impl NeighborSearch {
    /// Copies some checked rows.
    pub fn new(points: Rows<'_>) -> Self {
        Self { points: RowMajor::copy_of(points), index: OnceLock::new() }
    }

    /// The same, searched in a given way and not in the one that suits their shape.
    pub fn with_strategy(points: Rows<'_>, strategy: Strategy) -> Self {
        let points = RowMajor::copy_of(points);
        Self { index: Index::new(&points, strategy).into(), points }
    }

    /// The points.
    pub fn points(&self) -> &RowMajor {
        &self.points
    }

    /// The `k` nearest points to each checked query, nearest first; all of them if there are fewer.
    pub fn nearest(&self, queries: Rows<'_>, k: usize) -> Vec<Vec<Neighbor>> {
        let mut found = vec![Vec::new(); queries.len()];
        self.update(queries, k, &mut found, |neighbors, found| found[0] = neighbors.to_vec());
        found
    }

    /// Hands `update` what [`Self::nearest`] finds for each query, with that query's equal share of
    /// `items`, on all threads.
    pub fn update<T: Send>(
        &self,
        queries: Rows<'_>,
        k: usize,
        items: &mut [T],
        update: impl Fn(&[Neighbor], &mut [T]) + Sync,
    ) {
        let (k, share) = (k.min(self.points.len()), items.len() / queries.len().max(1));
        if k == 0 || share == 0 {
            return;
        }
        let index = self.index();
        let chunk = match index {
            // The more queries a task has, the more of them share its leaves. No result depends on it.
            Index::Tree(_) => {
                (queries.len() / (2 * rayon::current_num_threads())).clamp(256, 1 << 16)
            }
            Index::Tiles(screen) => screen.queries_per_task(),
        };
        parallel::update_chunks(items, chunk * share, |start, items| {
            let range = start / share..(start + items.len()) / share;
            let mut report = |query: usize, neighbors: &[Neighbor]| {
                update(neighbors, &mut items[query * share - start..][..share])
            };
            match index {
                Index::Tree(tree) => tree.search(queries, range, k, &mut report),
                Index::Tiles(screen) => screen.search(&self.points, queries, range, k, &mut report),
            }
        });
    }

    fn index(&self) -> &Index {
        self.index.get().unwrap_or_else(|| {
            // A tree visits about 2ᵈ leaves, each far dearer than a tile.
            let few_dimensions = self.points.width() + 9 <= self.points.len().ilog2() as usize;
            // Building uses threads, which could come back here, so it must not hold the lock.
            let index = Index::new(
                &self.points,
                if few_dimensions { Strategy::Tree } else { Strategy::Tiles },
            );
            self.index.get_or_init(|| index)
        })
    }
}

impl Index {
    fn new(points: &RowMajor, strategy: Strategy) -> Self {
        match strategy {
            Strategy::Tree => Self::Tree(Tree::new(points)),
            Strategy::Tiles => Self::Tiles(Box::new(Screen::new(points))),
        }
    }
}

/// The nearest points so far, nearest first.
struct Shortlist<'a>(&'a mut [Neighbor]);

impl Shortlist<'_> {
    const VACANT: Neighbor = Neighbor { squared_distance: f64::INFINITY, row: usize::MAX };

    /// No farther point can get on the list.
    #[inline(always)]
    fn reach(&self) -> f64 {
        self.0[self.0.len() - 1].squared_distance
    }

    #[inline(always)]
    fn offer(&mut self, candidate: Neighbor) {
        let mut place = self.0.len() - 1;
        if candidate < self.0[place] {
            while place > 0 && candidate < self.0[place - 1] {
                self.0[place] = self.0[place - 1];
                place -= 1;
            }
            self.0[place] = candidate;
        }
    }
}

/// The least and the greatest of some coordinates: one side of the box around their points.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
        (value.min(least), value.max(most))
    })
}
