// Numbers in the same style as the rest of the report.

const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} value */
export function number(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e15) return value.toExponential(2).replace("+", "");
  return (size < 100 ? SHORT : WHOLE).format(value);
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

/** @param {Measure} measure */
export function measureFormat({ category }) {
  return category === null ? number : percent;
}
