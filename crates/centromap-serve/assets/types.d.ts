// The answers of `src/api`.

interface Uploaded {
  id: string;
  rows: number;
  columns: string[];
}

interface Decision {
  name: string;
  role: "feature" | "category" | "class" | "id" | "skipped";
  reason: string;
}

interface Finished {
  id: string;
  html: string;
  files: string[];
}

interface Fitted extends Finished {
  k: number;
  grid: string;
  /** What the options came to, by name. */
  settings: Record<string, string>;
  /** Equal for two fits that gave each row the same cluster. */
  clustering: string;
  columns: Decision[];
}

interface Progress {
  stage: string;
  done: number;
  /** 0 where it is unknown. */
  total: number;
}

/** What a request for long work is cancelled by, and reports to. */
interface Job {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}
