declare module '*.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module '*.css';

declare module '@foxglove/wasm-lz4/dist/wasm-lz4.js' {
  export default function createModule(settings: object): Promise<{
    HEAPU8: Uint8Array;
    _malloc(bytes: number): number;
    _free(address: number): void;
    _createDecompressionContext(): number;
    _decompressFrame(context: number, to: number, room: number, from: number, length: number): number;
  }>;
}
