import bytes from '../../kernels/trees.wasm';
import { KernelModule } from './wasm';

type KernelName =
  | 'addLeafValues'
  | 'findLeaves'
  | 'growLeafwise'
  | 'lossOf'
  | 'moveMeans'
  | 'sampleRows'
  | 'writeGradients'
  | 'writeLeafValues'
  | 'writeRootGains';

/** Their parameters are described in src/kernels/trees. */
export const trees = new KernelModule<Record<KernelName, (...values: number[]) => number>>(bytes);
