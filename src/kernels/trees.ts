// The passes over rows of histogram gradient boosting.
export { writeBins } from './trees/bins';
export { applyTree, growTree } from './trees/grow';
export { heldOutLoss, writePairs } from './trees/links';
