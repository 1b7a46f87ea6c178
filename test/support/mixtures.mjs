import { normal } from '../../src/core/numeric/random';

export function drawFrom(mixture, random) {
  let left = random();
  const { mean, variance } = mixture.find(({ weight }) => (left -= weight) < 0) ?? mixture.at(-1);
  return mean + Math.sqrt(variance) * normal(random);
}
