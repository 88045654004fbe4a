//! The one set of options behind the command, Python and the web app.

mod count;

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

pub use count::ClusterCount;

use crate::layout::{DEFAULT_GENERATIONS, Grid, MAX_CLUSTERS, Method, Request};
use crate::prepare::{Categories, Scale, Selection};
use crate::weights::Weighting;
use crate::{Distance, Effort, Error, Result};

/// What to do with a table. Every field has a default; `None` means "decide from the data".
///
/// With serde, the keys are the command's long options, and unknown keys are refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The number of clusters, or the range to choose it from.
    pub k: Option<ClusterCount>,
    /// A column of known classes: scored against, never a feature.
    pub class: Option<String>,
    /// Exactly these columns are the features.
    #[serde(rename = "use")]
    pub use_columns: Vec<String>,
    /// These columns play no part.
    pub ignore: Vec<String>,
    /// Whether categories shape the clusters or only describe them.
    pub categories: Option<Categories>,
    /// How features are brought to one scale.
    pub scale: Option<Scale>,
    /// How rows are compared.
    pub distance: Option<Distance>,
    /// How features are weighted. By default, as the method implies.
    pub weights: Option<Weighting>,
    /// How the map is made.
    pub method: Option<Method>,
    /// The size of the map.
    pub grid: Option<Grid>,
    /// How hard k-means looks for a low SSE.
    pub effort: Option<Effort>,
    /// Decides every random choice.
    pub seed: u64,
    /// The number of threads. Results never depend on it.
    #[serde(skip_serializing)]
    pub threads: Option<usize>,
    /// The generations of the `kq` method's genetic search.
    pub generations: Option<usize>,
    /// Keeps the table's own rows out of the analysis, and so out of its report.
    pub no_examples: bool,
}

impl Options {
    /// Refuses options that no table could meet, so that a large file need not be read first.
    pub fn check(&self) -> Result<()> {
        if let Some(count) = self.k {
            let most = count.check()?.most();
            if most > MAX_CLUSTERS {
                return Err(Error::Usage(format!("k can be {MAX_CLUSTERS} at most, not {most}")));
            }
            self.grid.map_or(Ok(()), |grid| grid.check_room(most))?;
        }
        let method = self.method.unwrap_or_default();
        if method.weighting() != Weighting::None && self.weighting() == Weighting::None {
            return Err(Error::Usage(format!(
                "the {method} map is made from weights, so they cannot be none"
            )));
        }
        Ok(())
    }

    /// What was said about the columns.
    pub(crate) fn selection(&self) -> Selection {
        Selection {
            class: self.class.clone(),
            use_columns: self.use_columns.clone(),
            ignore: self.ignore.clone(),
            categories: self.categories,
        }
    }

    /// The map of these centroids that the options ask for.
    pub fn map_request<'a>(&self, centroids: ArrayView2<'a, f64>) -> Request<'a> {
        Request {
            distance: self.distance.unwrap_or_default(),
            method: self.method.unwrap_or_default(),
            grid: self.grid,
            seed: self.seed,
            generations: self.generations.unwrap_or(DEFAULT_GENERATIONS),
            ..Request::new(centroids)
        }
    }

    /// The weighting that was asked for, or else the one that the method implies.
    pub(crate) fn weighting(&self) -> Weighting {
        self.weights.unwrap_or(self.method.unwrap_or_default().weighting())
    }

    /// The command-line arguments that say the same, one word each and not quoted.
    pub fn to_arguments(&self) -> Vec<String> {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let pairs = [
            ("-k", text(self.k)),
            ("--class", self.class.clone()),
            ("--use", list(&self.use_columns)),
            ("--ignore", list(&self.ignore)),
            ("--categories", text(self.categories)),
            ("--scale", text(self.scale)),
            ("--distance", text(self.distance)),
            ("--weights", text(self.weights)),
            ("--method", text(self.method)),
            ("--grid", text(self.grid)),
            ("--effort", text(self.effort)),
            ("--generations", text(self.generations)),
            ("--seed", text(Some(self.seed).filter(|&seed| seed != 0))),
        ];
        let given = pairs.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        given.flatten().chain(self.no_examples.then(|| "--no-examples".to_owned())).collect()
    }
}
