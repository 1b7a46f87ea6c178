// The reference LZ4 library as WebAssembly. Its package's own entry would look for the .wasm file on disk.
import createModule from '@foxglove/wasm-lz4/dist/wasm-lz4.js';
import wasmBinary from '@foxglove/wasm-lz4/dist/wasm-lz4.wasm';

export async function loadLz4(): Promise<(frame: Uint8Array, length: number) => Uint8Array> {
  const lz4 = await createModule({ wasmBinary, print: () => undefined, printErr: () => undefined });
  let context = lz4._createDecompressionContext();
  return (frame, length) => {
    const from = lz4._malloc(frame.length + length);
    if (from === 0) throw new Error('an LZ4 frame is too large');
    const to = from + frame.length;
    lz4.HEAPU8.set(frame, from);
    const isWhole = lz4._decompressFrame(context, to, length, from, frame.length) === length;
    const bytes = lz4.HEAPU8.slice(to, isWhole ? to + length : to);
    lz4._free(from);
    if (isWhole) return bytes;
    context = lz4._createDecompressionContext();
    throw new Error('an LZ4 frame does not decode');
  };
}
