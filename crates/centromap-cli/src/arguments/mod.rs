//! The groups of arguments that commands share. Each fills in its part of [`Options`].

mod reading;

use std::str::FromStr;

use centromap::layout::{Grid, Method};
use centromap::options::{ClusterCount, Options};
use centromap::prepare::{Categories, Scale};
use centromap::weights::Weighting;
use centromap::{Distance, Effort};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

pub use reading::Reading;

/// A group of arguments that sets some of the [`Options`].
pub trait Group {
    fn apply(&self, options: &mut Options);
}

/// The options that these groups set, checked.
pub fn options(groups: &[&dyn Group]) -> centromap::Result<Options> {
    let mut options = Options::default();
    groups.iter().for_each(|group| group.apply(&mut options));
    options.check()?;
    Ok(options)
}

/// Parses one of an enum's names, and lists them in the help and in completions.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
pub struct Columns {
    /// Cluster on exactly these columns, separated by commas [default: the numeric ones]
    #[arg(long = "use", value_name = "COLS", value_delimiter = ',')]
    pub use_columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Known classes to score against; never a feature
    #[arg(long, value_name = "COL")]
    pub class: Option<String>,
    /// Whether categories shape the clusters or only describe them
    #[arg(long, value_name = "HOW", value_parser = choice::<Categories>())]
    pub categories: Option<Categories>,
}

impl Group for Columns {
    fn apply(&self, options: &mut Options) {
        options.use_columns.clone_from(&self.use_columns);
        options.ignore.clone_from(&self.ignore);
        options.class.clone_from(&self.class);
        options.categories = self.categories;
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clustering")]
pub struct Clustering {
    /// The number of clusters, or a range such as 2..40 to choose it from
    #[arg(short, long, value_name = "K", allow_negative_numbers = true)]
    pub k: Option<ClusterCount>,
    /// How hard to look for the best clusters; plain is textbook k-means++
    #[arg(long, value_parser = choice::<Effort>())]
    pub effort: Option<Effort>,
}

impl Group for Clustering {
    fn apply(&self, options: &mut Options) {
        (options.k, options.effort) = (self.k, self.effort);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing rows")]
pub struct Measuring {
    /// How columns are brought to a common size
    #[arg(long, value_parser = choice::<Scale>())]
    pub scale: Option<Scale>,
    /// How far apart two rows are [default: euclidean]
    #[arg(long, value_parser = choice::<Distance>())]
    pub distance: Option<Distance>,
}

impl Group for Measuring {
    fn apply(&self, options: &mut Options) {
        (options.scale, options.distance) = (self.scale, self.distance);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Map")]
pub struct Mapping {
    /// How clusters are placed: the first three are centromap's, the rest the paper's [default: distances]
    #[arg(long, value_parser = choice::<Method>())]
    pub method: Option<Method>,
    /// Weight each feature by this score [default: none, or what the method implies]
    #[arg(long, value_name = "SCORE", value_parser = choice::<Weighting>(), help_heading = "Comparing rows")]
    pub weights: Option<Weighting>,
    /// The size of the map [default: 20x20, or larger where k needs it]
    #[arg(long, value_name = "ROWSxCOLUMNS")]
    pub grid: Option<Grid>,
    /// The generations of the kq method's genetic search [default: 1000]
    #[arg(long, value_name = "N")]
    pub generations: Option<usize>,
}

impl Group for Mapping {
    fn apply(&self, options: &mut Options) {
        (options.method, options.weights) = (self.method, self.weights);
        (options.grid, options.generations) = (self.grid, self.generations);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Run {
    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The number of threads; results never depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Print the result as JSON instead of a summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

impl Group for Run {
    fn apply(&self, options: &mut Options) {
        (options.seed, options.threads) = (self.seed, self.threads);
    }
}
