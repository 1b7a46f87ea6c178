/** A file's bytes, read a piece at a time. The shells supply it; the core never opens a file. */
export interface ByteSource {
  /** For messages: the file's name, without its folder. */
  name: string;
  /** Differs between files, and changes whenever the bytes do. */
  version: string;
  size: number;
  /** Fills `target` from `offset` on, and gives the count, which is short only at the end of the file. */
  read(target: Uint8Array, offset: number): Promise<number>;
}

export function bytesSource(name: string, bytes: Uint8Array, version: string): ByteSource {
  return {
    name,
    version,
    size: bytes.length,
    read(target: Uint8Array, offset: number): Promise<number> {
      const piece = bytes.subarray(offset, offset + target.length);
      target.set(piece);
      return Promise.resolve(piece.length);
    },
  };
}

export interface Sources {
  train: ByteSource;
  test?: ByteSource;
  labels?: ByteSource;
}
