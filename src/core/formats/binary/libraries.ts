// The large libraries. The build makes this module a file of its own, which a run on text never loads.
import './arrow-bounds';

export { read as readWorkbook, SSF } from '@e965/xlsx';
export {
  compressionRegistry,
  CompressionType,
  IntervalUnit,
  Precision,
  RecordBatchReader,
  Type,
} from 'apache-arrow';
export { unzipSync, zipSync } from 'fflate';
export { parquetMetadataAsync, parquetScan, parquetSchema } from 'hyparquet';
export { compressors, decompressZstd } from 'hyparquet-compressors';
export { loadLz4 } from './lz4';
