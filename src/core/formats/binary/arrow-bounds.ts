// Arrow's library has no verifier, and one damaged byte can make it list billions of things. These bound two counts.
import { VectorLoader } from 'apache-arrow/visitor/vectorloader';
import { ByteBuffer } from 'flatbuffers';

function bounded(count: number, most: number): number {
  if (count > most) throw new Error('a list is longer than the message that holds it');
  return count;
}

ByteBuffer.prototype.__vector_len = function (this: ByteBuffer, offset: number): number {
  return bounded(this.readUint32(offset + this.readInt32(offset)), this.capacity());
};

interface Loader {
  buffers: unknown[];
  nextVariadicBufferCount: (this: Loader) => number;
}

const loader = VectorLoader.prototype as unknown as Loader;
const nextCount = loader.nextVariadicBufferCount;
loader.nextVariadicBufferCount = function () {
  return bounded(nextCount.call(this), this.buffers.length);
};
