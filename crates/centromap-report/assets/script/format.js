// Numbers in the same style as the rest of the report.

/** @type {Intl.NumberFormat[]} By their count of decimals. */
const FORMATS = [];

/**
 * @param {number} value
 * @param {number} least The decimals to show even beyond three significant digits.
 */
export function number(value, least = 0) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e15) return value.toExponential(2).replace("+", "");
  const decimals = Math.max(least, 2 - Math.floor(Math.log10(size)));
  FORMATS[decimals] ??= new Intl.NumberFormat("en", { maximumFractionDigits: decimals });
  return FORMATS[decimals].format(value);
}

/** @param {number} share */
export function percent(share) {
  const whole = Math.round(100 * share);
  if (whole === 0 && share > 1e-11) return "<1%";
  return whole === 100 && share < 1 - 1e-11 ? ">99%" : `${whole}%`;
}

/** @param {Measure} measure */
export function measureName({ column, category }) {
  return category === null ? column : `${column}: ${category}`;
}

/**
 * @param {Measure} measure
 * @returns {(value: number) => string}
 */
export function measureFormat({ category, decimals }) {
  return category === null ? (value) => number(value, decimals) : percent;
}
