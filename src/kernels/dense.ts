// SIMD kernels over float64 arrays in this module's memory. Addresses are bytes; sizes are entries.
export { bumpShape, writeTerms } from './dense/basis';
export { addBinSums, addPowerSums, writeBins } from './dense/bins';
export { cholesky, invertLower, symmetricEigen } from './dense/decompose';
export { exponentiate } from './dense/exponential';
export { logisticLikelihood } from './dense/logistic';
export { writeRanks } from './dense/ranks';
export { sortAscending } from './dense/sort';
export { addStackMoments, writeStack } from './dense/stack';
export { addUpperCross, measurePanels, multiplyPanels, packColumns, packRows } from './dense/tiles';
export { addTransposeTimes, copyRows, holdWithin, square, times } from './dense/vectors';
