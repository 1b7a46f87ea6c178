import { ERROR, type LossMetric } from './metric';

export const mse: LossMetric = {
  ...ERROR,
  id: 'mse',
  name: 'MSE',
  scale: 'same',
  power: 2,
  fromMeanLoss: (loss) => loss,
  toMeanLoss: (value) => value,
};

export const rmse: LossMetric = {
  ...mse,
  id: 'rmse',
  name: 'RMSE',
  fromMeanLoss: Math.sqrt,
  toMeanLoss: (value) => value * value,
};

/** The RMSE of log(1 + y). */
export const rmsle: LossMetric = { ...rmse, id: 'rmsle', name: 'RMSLE', scale: 'log' };

export const r2: LossMetric = {
  ...mse,
  id: 'r2',
  name: 'R²',
  better: 'higher',
  range: [-Infinity, 1],
  relativeTo: 'variance',
  fromMeanLoss: (loss) => 1 - loss,
  toMeanLoss: (value) => 1 - value,
};
