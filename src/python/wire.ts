// A message, either way: four bytes for the length of a JSON head, the head, then a blob for each of its `sizes`.
import { constants } from 'node:buffer';
import { InputError } from '../core/runtime/errors';

const LENGTH_BYTES = 4;

export interface Message {
  head: Record<string, unknown>;
  blobs: Uint8Array[];
}

/** Gives the next so many bytes of a stream, or null at its end. */
function readerOf(stream: AsyncIterable<Buffer>): (size: number) => Promise<Buffer | null> {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Buffer = Buffer.alloc(0);
  return async (size) => {
    if (size > constants.MAX_LENGTH)
      throw new InputError('A frame is too large to hand over; pass a sample of it, or a DuckDB relation.');
    const bytes = Buffer.allocUnsafeSlow(size);
    for (let filled = 0; filled < size;) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) return null;
        rest = next.value;
      }
      const count = rest.copy(bytes, filled);
      [rest, filled] = [rest.subarray(count), filled + count];
    }
    return bytes;
  };
}

export async function* readMessages(stream: AsyncIterable<Buffer>): AsyncGenerator<Message> {
  const read = readerOf(stream);
  for (let length; (length = await read(LENGTH_BYTES));) {
    const text = await read(length.readUInt32LE());
    if (!text) return;
    const { sizes, ...head } = JSON.parse(text.toString()) as { sizes: number[] };
    const blobs: Uint8Array[] = [];
    for (const size of sizes) {
      const blob = await read(size);
      if (!blob) return;
      blobs.push(blob);
    }
    yield { head, blobs };
  }
}

export function writeMessage(stream: NodeJS.WritableStream, head: object, blobs: Uint8Array[] = []): void {
  const text = Buffer.from(JSON.stringify({ ...head, sizes: blobs.map(({ length }) => length) }));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(text.length);
  for (const piece of [length, text, ...blobs]) stream.write(piece);
}
