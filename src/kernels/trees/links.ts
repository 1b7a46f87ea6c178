// The losses behind the links: squared error, the logistic loss, and under the log link Tweedie's with power 1.5.
// That one is for squared errors, whose scatter grows with their mean: Poisson's would chase the largest.
import { exponentiate } from '../dense/exponential';

const IDENTITY = 0;
const LOG = 1;

/** Gathers the scores of `count` chosen rows into `out`, as their exponentials under any link but the identity. */
function gather(link: i32, scores: usize, chosen: usize, count: i32, out: usize): void {
  for (let k = 0; k < count; k++) {
    store<f64>(out + (k << 3), load<f64>(scores + (load<i32>(chosen + (k << 2)) << 3)));
  }
  if (link != IDENTITY) exponentiate(out, count, 700);
}

/** Writes each chosen row's (gradient, curvature). `work` has room for one more than `count` values. */
export function writePairs(
  link: i32,
  y: usize,
  scores: usize,
  chosen: usize,
  count: i32,
  work: usize,
  pairs: usize,
): void {
  gather(link, scores, chosen, count, work);
  for (let k = 0; k < count; k++, pairs += 16) {
    const value = load<f64>(work + (k << 3));
    const observed = load<f64>(y + (load<i32>(chosen + (k << 2)) << 3));
    if (link == LOG) {
      const root = Math.sqrt(value);
      store<f64>(pairs, (observed - value) / root);
      store<f64>(pairs, root, 8);
    } else {
      const mean = link == IDENTITY ? value : value / (1 + value);
      store<f64>(pairs, observed - mean);
      store<f64>(pairs, link == IDENTITY ? 1 : mean * (1 - mean), 8);
    }
  }
}

/** The chosen rows' summed loss, less terms that do not depend on the scores. */
export function heldOutLoss(link: i32, y: usize, scores: usize, chosen: usize, count: i32, work: usize): f64 {
  gather(link, scores, chosen, count, work);
  let loss = 0.0;
  for (let k = 0; k < count; k++) {
    const at = load<i32>(chosen + (k << 2)) << 3;
    const observed = load<f64>(y + at);
    const value = load<f64>(work + (k << 3));
    if (link == IDENTITY) loss += 0.5 * (observed - value) * (observed - value);
    else if (link == LOG) loss += (2 * (value + observed)) / Math.sqrt(value);
    else loss += Math.log1p(value) - observed * load<f64>(scores + at);
  }
  return loss;
}
