import { normalTail } from '../../src/core/numeric/distributions';
import { simulate } from './simulate.mjs';

const fixed = (value, digits = 2) => +value.toFixed(digits);

/** A power plant's output, which follows the weather. `season` moves the test rows' weather for real. */
export function weather(z, season = 0) {
  const [warmth, front] = [z() + season, z()];
  return {
    temp: fixed(20 + 6 * warmth),
    humidity: fixed(60 - 8 * warmth + 6 * front + 5 * z()),
    pressure: fixed(1010 - 3 * warmth + 4 * front + 2 * z()),
    load: fixed(Math.exp(3 + 0.3 * warmth + 0.4 * z())),
    wind: fixed(Math.exp(1 + 0.5 * z())),
    sky: warmth + 0.5 * z() > 0.5 ? 'clear' : front > 0 ? 'rain' : 'cloud',
    crew: ['north', 'south', 'east', 'west'][Math.floor(4 * normalTail(z()))],
  };
}

const output = ({ temp, humidity, wind }) => 450 - 2 * temp - 0.2 * humidity + wind;
const chanceOfHigh = (row) => 1 / (1 + Math.exp((401 - output(row)) / 4));

/**
 * The target follows the true inputs, and the model `p` the ones that `inputs(row, u)` leaves in the test rows, where
 * u() is uniform. `prediction(p, u)` then breaks its test predictions.
 */
export function plant({ inputs, prediction, season = 0, classes = false, rows = [800, 500], seed = 1 } = {}) {
  return simulate(
    (z, isTest) => {
      const u = () => normalTail(z());
      const row = weather(z, isTest ? season : 0);
      const y = classes ? (u() < chanceOfHigh(row) ? 'yes' : 'no') : fixed(output(row) + 3 * z());
      const written = { ...row, ...(isTest && inputs?.(row, u)) };
      const p = classes ? chanceOfHigh(written) : output(written);
      return { ...written, p: fixed(isTest && prediction ? prediction(p, u) : p, 5), y };
    },
    { rows, seed },
  );
}
