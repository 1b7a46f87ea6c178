// SIMD kernels over float64 arrays in this module's memory. Addresses are bytes; sizes are entries.
export { bumpShape, writeTerms } from './dense/basis';
export { cholesky, invertLower, symmetricEigen } from './dense/decompose';
export { exponentiate } from './dense/exponential';
export { logisticLikelihood } from './dense/logistic';
export { writeRanks } from './dense/ranks';
export { addUpperCross, measurePanels, multiplyPanels, packColumns, packRows } from './dense/tiles';
export { addTransposeTimes, copyRows, times } from './dense/vectors';
