export interface Normal {
  mean: number;
  sd: number;
}

/** M, the largest ratio of the test density to the training one. It is finite only if the test side is narrower. */
export function largestGaussianRatio(train: Normal, test: Normal): number {
  const gap = train.mean - test.mean;
  if (train.sd <= test.sd) return train.sd === test.sd && gap === 0 ? 1 : Infinity;
  return (train.sd / test.sd) * Math.exp(gap ** 2 / (2 * (train.sd ** 2 - test.sd ** 2)));
}
