// True distances between centroids. A page cannot list all pairs of thousands of clusters, so this
// works them out as `Space` does in Rust; a browser test holds the two together.

/**
 * @param {Space} space
 * @param {number} a
 * @param {number} b
 */
export function between({ centroids, distance }, a, b) {
  const [from, to] = [centroids[a], centroids[b]];
  /** @param {(x: number, y: number) => number} term */
  const sum = (term) => from.reduce((total, x, at) => total + term(x, to[at]), 0);
  switch (distance) {
    case "euclidean":
      return Math.sqrt(sum((x, y) => (x - y) ** 2));
    case "manhattan":
      return sum((x, y) => Math.abs(x - y));
    case "chebyshev":
      return from.reduce((widest, x, at) => Math.max(widest, Math.abs(x - to[at])), 0);
    case "cosine": {
      const lengths = Math.sqrt(sum((x) => x * x) * sum((_, y) => y * y));
      return Math.max(0, 1 - sum((x, y) => x * y) / (lengths || 1));
    }
  }
}

/**
 * Each feature's share of the distance between two clusters, the largest first.
 * @param {Space} space
 * @param {number} a
 * @param {number} b
 */
export function difference({ centroids, distance, features, featureOf }, a, b) {
  const gaps = centroids[a].map((x, at) => Math.abs(x - centroids[b][at]));
  const widest = gaps.reduce((x, y) => Math.max(x, y), 0) || 1;
  const power = { euclidean: 2, cosine: 2, manhattan: 1, chebyshev: 0 }[distance];
  const parts = features.map(() => 0);
  for (const [at, gap] of gaps.entries()) {
    parts[featureOf[at]] += power ? (gap / widest) ** power : Math.floor(gap / widest);
  }
  const total = parts.reduce((x, y) => x + y, 0) || 1;
  const shares = parts.map((part, at) => ({ column: features[at], share: part / total }));
  return shares.sort((x, y) => y.share - x.share);
}
