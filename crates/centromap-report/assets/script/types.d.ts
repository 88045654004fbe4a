/** What `src/visual/report/data.rs` gives the report's script. */
interface ReportData {
  clusters: Cluster[];
  exampleColumns: string[];
  measures: Measure[];
  space: Space;
}

interface Cluster {
  name: string;
  /** Its size in words. Given centroids have none. */
  note: string | null;
  colour: string;
  ink: string;
  cell: [row: number, column: number];
  size: number;
  silhouette: number | null;
  stability: number | null;
  /** Its share of the map's error. */
  error: number;
  nearest: number[];
  traits: [label: string, value: string, overall: string, effect: number][];
  rule: [text: string, precision: string, coverage: string] | null;
  /** Each example is its name, and then its cells. */
  typical: string[][];
  unusual: string[][];
}

interface Measure {
  column: string;
  /** With a category, the values are its shares. */
  category: string | null;
  feature: boolean;
  overall: number;
  /** The least that a value is shown with. */
  decimals: number;
  deviation: number;
  values: (number | null)[];
}

interface Space {
  centroids: number[][];
  features: string[];
  featureOf: number[];
  distance: "euclidean" | "manhattan" | "chebyshev" | "cosine";
}

/** A number for each cluster, to colour the map by. */
interface Shading {
  values: (number | null)[];
  text: (value: number) => string;
  /** The cluster that the values are distances from. Near is then strong, and far is faint. */
  origin?: number;
}

/** What a page that hosts a report can add to it. */
interface ReportHost {
  /** The clusters to open at the start. */
  selected?: number[];
  onSelect?: (selected: number[]) => void;
  /** With this, cards offer to rename their cluster. */
  onRename?: (cluster: number, name: string) => void;
}

/** What `src/visual/steps.rs` gives the player. Places are in the drawing's units. */
interface Lesson {
  places: [x: number, y: number][];
  colours: string[];
  frames: Frame[];
}

interface Frame {
  title: string;
  text: string;
  centroids: [x: number, y: number][];
  labels: number[];
  moved: number[];
  /** The round whose distances are on show. */
  round: number | null;
}
