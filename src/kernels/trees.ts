// The passes over rows of histogram gradient boosting.
export { addLeafValues, findLeaves } from './trees/apply';
export { lossOf, moveMeans, sampleRows, writeGradients, writeLeafValues } from './trees/boost';
export { growLeafwise, writeRootGains } from './trees/leafwise';
