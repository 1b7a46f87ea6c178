import { type BigIntStats, closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { decoderFor, detectEncoding } from '../core/formats/csv/decode';
import { InputError } from '../core/runtime/errors';
import { LIMITS } from '../core/formats/limits';
import type { ByteSource } from '../core/formats/source';
import { drained, streamedSource } from '../core/formats/streamed-source';
import { errorCode, fileError } from './file-errors';
import { spillingStore } from './spilling-store';

const LARGEST_READ = 2 ** 30;
const LARGEST_TEXT = 2 ** 28;
let pipesRead = 0;

export const isStandardInput = (path: string): boolean => path === '-' || path === '/dev/stdin';

/** A file, a pipe, or `-` for standard input. It holds no descriptor between reads, so needs no closing. */
export async function openFileSource(path: string): Promise<ByteSource> {
  try {
    if (isStandardInput(path)) return await pipeSource('stdin', process.stdin);
    const stats = await stat(path, { bigint: true });
    if (stats.isFIFO()) return await pipeSource(pipeName(path), createReadStream(path));
    if (!stats.isFile()) {
      throw new InputError(`${path} is a ${stats.isDirectory() ? 'folder' : 'device'}, not a file.`);
    }
    await access(path, constants.R_OK);
    return diskSource(resolve(path), stats);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') throw new InputError(`The file ${path} does not exist.`);
    throw fileError(error, 'read', path);
  }
}

export async function isPipe(path: string): Promise<boolean> {
  return isStandardInput(path) || ((await stat(path).catch(() => null))?.isFIFO() ?? false);
}

/** A whole small file, such as a saved analysis or a model. Windows PowerShell redirects write UTF-16. */
export async function readText(path: string): Promise<string> {
  const source = await openFileSource(path);
  if (source.size > LARGEST_TEXT)
    throw new InputError(`${path} is too large to be a file that covshift saved.`);
  const bytes = Buffer.alloc(source.size);
  await source.read(bytes, 0);
  return (await decoderFor(await detectEncoding(bytes))).write(bytes);
}

const stampOf = (stats: BigIntStats): string => [stats.ino, stats.size, stats.mtimeNs].join(':');

function diskSource(path: string, stats: BigIntStats): ByteSource {
  return {
    name: basename(path),
    version: [path, stampOf(stats), stats.ctimeNs].join(':'),
    size: Number(stats.size),
    read: (target, offset) => Promise.resolve().then(() => readUnchanged(path, stats, target, offset)),
  };
}

// Synchronous, because this thread also runs tasks: each of four awaited calls would queue behind one.
function readUnchanged(path: string, opened: BigIntStats, target: Uint8Array, offset: number): number {
  const file = basename(path);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const count = fill(descriptor, target, offset);
    if (stampOf(fstatSync(descriptor, { bigint: true })) === stampOf(opened)) return count;
    throw new InputError(`${file} changed while it was being read; run again once it is written.`, { file });
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw fileError(error, 'read', path);
    throw new InputError(`${file} was deleted or moved while it was being read.`, { file });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function fill(descriptor: number, target: Uint8Array, offset: number): number {
  let filled = 0;
  while (filled < target.length) {
    const wanted = Math.min(target.length - filled, LARGEST_READ);
    const count = readSync(descriptor, target, filled, wanted, offset + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

/** A shell's `<(…)` is /dev/fd/63, and a bare 63 would read as a line number. */
const pipeName = (path: string): string => basename(path).replace(/^\d+$/, 'pipe-$&');

/** A pipe can be read only once, and findings need their rows a second time, so its bytes are kept. */
function pipeSource(name: string, pipe: AsyncIterable<Buffer>): Promise<ByteSource> {
  async function* limited(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of pipe) {
      if ((size += chunk.length) > LIMITS.fileBytes)
        throw new InputError(
          `The pipe ${name} holds more than a file may; save it to a file, and analyse a sample of that.`,
        );
      yield chunk;
    }
  }
  return drained(streamedSource({ name, version: `pipe:${++pipesRead}` }, limited(), spillingStore()));
}
