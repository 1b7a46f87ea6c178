// The large libraries. The build makes this module a file of its own, which a run on text never loads.
import { ByteBuffer } from 'flatbuffers';

export { read as readWorkbook, SSF } from '@e965/xlsx';
export {
  compressionRegistry,
  CompressionType,
  IntervalUnit,
  Precision,
  RecordBatchReader,
  Type,
} from 'apache-arrow';
export { unzipSync } from 'fflate';
export { parquetMetadataAsync, parquetScan, parquetSchema } from 'hyparquet';
export { compressors, decompressZstd } from 'hyparquet-compressors';
export { loadLz4 } from './lz4';

// FlatBuffers has no verifier in JavaScript, and one damaged byte can make a list in Arrow's metadata billions long.
ByteBuffer.prototype.__vector_len = function (this: ByteBuffer, offset: number): number {
  const length = this.readUint32(offset + this.readInt32(offset));
  if (length > this.capacity()) throw new Error('a list is longer than the message that holds it');
  return length;
};
