//! Lloyd's rounds on rows that are held elsewhere, with one [`Question`] a round.

use ndarray::{Array2, ArrayView2};

use super::{Answer, Question};
use crate::kmeans::{Extents, FarRow, Outcome, Start, Step};
use crate::{Distance, Effort, Error, KMeans, Monitor, Result};

/// A finished run on shards. Its labels stay with the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardedFit {
    /// The centroids, and how the rounds ended.
    pub outcome: Outcome,
    /// The weighted sum of squared distances from rows to their centroids.
    pub sse: f64,
    /// The weight of each cluster.
    pub weights: Vec<f64>,
}

impl KMeans {
    /// Refuses settings that cannot run on shards, before any row is read.
    pub fn check_for_shards(&self) -> Result<()> {
        if self.distance == Distance::Manhattan {
            let refusal = "the manhattan distance takes medians, which need all rows in one array";
            return Err(Error::Usage(refusal.into()));
        }
        Ok(())
    }

    /// Runs Lloyd's rounds from `start` on rows with these merged `extents`.
    ///
    /// `ask` puts a question to every shard and merges their answers. From a given start, the
    /// centroids are those of [`KMeans::fit`] on all the rows. A search is expected to have been
    /// made on a [`sample`](super::sample), so the fast and balanced efforts make few rounds.
    ///
    /// ```
    /// use centromap::{KMeans, Points, ndarray::array};
    ///
    /// let (a, b) = (Points::new(array![[0.0], [10.0]])?, Points::new(array![[1.0], [11.0]])?);
    /// let fit = KMeans::new(2).fit_shards(
    ///     array![[0.0], [1.0]].view(),
    ///     a.extents().merge(b.extents()),
    ///     &mut |question| question.answer(&a, 0, &())?.merge(question.answer(&b, 2, &())?),
    ///     &(),
    /// )?;
    /// assert_eq!(fit.outcome.centroids, array![[0.5], [10.5]]);
    /// # Ok::<(), centromap::Error>(())
    /// ```
    pub fn fit_shards(
        &self,
        start: ArrayView2<f64>,
        extents: Extents,
        ask: &mut dyn FnMut(&Question) -> Result<Answer>,
        monitor: &dyn Monitor,
    ) -> Result<ShardedFit> {
        self.check_for_shards()?;
        extents.check()?;
        let enough = match (&self.start, self.effort) {
            (Start::Search, Effort::Fast) => 1,
            (Start::Search, Effort::Balanced) => 3,
            _ => usize::MAX,
        };
        let settings = Self { max_rounds: self.max_rounds.min(enough), ..self.clone() };
        let question = Question {
            centroids: Array2::zeros((0, 0)),
            distance: self.distance,
            extents,
            far_rows: 0,
        };
        let mut shards = Shards { ask, question, answer: None };
        let outcome = settings.run_rounds(&mut shards, start, extents.rows, monitor)?;
        let weights = shards.recentre(&mut outcome.centroids.clone())?;
        Ok(ShardedFit { outcome, sse: shards.sse()?, weights })
    }
}

/// Asks only when the driver needs an answer that it does not have yet.
struct Shards<'a> {
    ask: &'a mut dyn FnMut(&Question) -> Result<Answer>,
    question: Question,
    answer: Option<Answer>,
}

impl Shards<'_> {
    fn answer(&mut self) -> Result<&mut Answer> {
        let answer = self.answer.take().map_or_else(|| (self.ask)(&self.question), Ok)?;
        Ok(self.answer.insert(answer))
    }
}

impl Step for Shards<'_> {
    fn assign(&mut self, centroids: &Array2<f64>) -> Result<()> {
        self.question.centroids.clone_from(centroids);
        (self.question.far_rows, self.answer) = (0, None);
        Ok(())
    }

    fn empty_clusters(&mut self) -> Result<Vec<u32>> {
        let sizes = (0..).zip(self.sizes()?);
        Ok(sizes.filter_map(|(cluster, size)| (size == 0).then_some(cluster)).collect())
    }

    fn farthest(&mut self, count: usize) -> Result<Vec<FarRow>> {
        if self.question.far_rows < count {
            (self.question.far_rows, self.answer) = (count, None);
        }
        Ok(self.answer()?.far.iter().take(count).cloned().collect())
    }

    fn sizes(&mut self) -> Result<Vec<u64>> {
        Ok(self.answer()?.sums.sizes())
    }

    fn transfer(&mut self, row: &FarRow, to: u32) -> Result<()> {
        self.answer()?.sums.transfer(row, to)
    }

    fn recentre(&mut self, centroids: &mut Array2<f64>) -> Result<Vec<f64>> {
        self.answer()?.sums.recentre(centroids)
    }

    fn sse(&mut self) -> Result<f64> {
        Ok(self.answer()?.sse)
    }
}
