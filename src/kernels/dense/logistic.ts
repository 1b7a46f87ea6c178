import { exponentiate } from './exponential';

/** The negative log likelihood of labels `y` under these scores. Leaves residuals in `y`, and the curvatures. */
export function logisticLikelihood(y: usize, scores: usize, curvatures: usize, count: i32): f64 {
  const end = count << 3;
  for (let at = 0; at < end; at += 8) store<f64>(curvatures + at, -abs(load<f64>(scores + at)));
  exponentiate(curvatures, count, 0);
  let loss = 0.0;
  // Factors between 1 and 2 can be multiplied by the hundred, so that few logarithms are taken.
  let product = 1.0;
  for (let at = 0; at < end; at += 8) {
    const score = load<f64>(scores + at);
    const label = load<f64>(y + at);
    const odds = load<f64>(curvatures + at);
    const likelier = 1 / (1 + odds);
    const positive = <f64>(<i32>(score > 0));
    loss += (positive - label) * score;
    product *= 1 + odds;
    if (product > 1e100) {
      loss += Math.log(product);
      product = 1;
    }
    store<f64>(y + at, label - (positive + (1 - positive) * odds) * likelier);
    store<f64>(curvatures + at, odds * likelier * likelier);
  }
  return loss + Math.log(product);
}
