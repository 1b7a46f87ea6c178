// The passes over rows of histogram gradient boosting.
export { addLeafValues, findLeaves } from './trees/apply';
export { sampleRows, writeGradients, writeLeafValues, writeMeans } from './trees/boost';
export { growLeafwise, writeRootGains } from './trees/leafwise';
