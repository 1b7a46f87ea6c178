import { ERROR, type LossMetric } from './metric';

export const mae: LossMetric = {
  ...ERROR,
  id: 'mae',
  name: 'MAE',
  scale: 'same',
  power: 1,
  fromMeanLoss: (loss) => loss,
  toMeanLoss: (value) => value,
};

/** Σ|error| ÷ Σ|target|. */
export const wape: LossMetric = { ...mae, id: 'wape', name: 'WAPE', isShare: true, relativeTo: 'size' };

/** Negative where the model predicts too low. */
export const bias: LossMetric = {
  ...mae,
  id: 'bias',
  name: 'bias',
  better: 'zero',
  range: [-Infinity, Infinity],
  signed: true,
};
