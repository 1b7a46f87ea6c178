// Which files may be replaced: those that covshift wrote, and none that it reads.
import { open, realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from '../core/runtime/errors';

/** A header of a thousand classes fits. */
const START_BYTES = 1 << 17;

/** How each kind of file starts, in every release. */
export const SIGNATURES = {
  report: /^\{\s*"schemaVersion": ?\d+,/,
  html: /^<!doctype html>\s[^]*Content-Security-Policy[^]*<title>Covariate shift/,
  predictions: /^row,line,(.*,)?prediction(,lower,upper,supported)?(,class,"?p_[^]*)?\r?\n/,
  weights: /^row,line,(.*,)?weight\r?\n/,
  model: /^\{\s*"format": ?"covshift-model"/,
  toLabel: /^row,line,/,
  analysis: /^\uFEFF?\{(?=[^]*"version": ?\d)(?=[^]*"train":)/,
};

/** Whether a file is at `path`, with something in it that does not start as `signature` says. */
export async function isForeign(path: string, signature: RegExp): Promise<boolean> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile() || stats.size === 0) return false;
  const handle = await open(path);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(START_BYTES)).finally(() => handle.close());
  return !signature.test(buffer.toString('utf8', 0, bytesRead));
}

/** A link or another letter case gives one file two names. Some network drives number every file 0. */
export const identityOf = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    (stats) =>
      stats.ino === 0n || !(stats.isFile() || stats.isDirectory()) ? undefined : `${stats.dev}:${stats.ino}`,
    () => undefined,
  );

/** Of the path and of each folder above it, links resolved. */
export async function identitiesUpFrom(path: string): Promise<string[]> {
  const real = await realpath(path).catch(() => resolve(path));
  const above = dirname(real) === real ? [] : await identitiesUpFrom(dirname(real));
  return [(await identityOf(real)) ?? real, ...above];
}

/** A new file in a folder of parts would be read as one of them. */
export async function refuseInput(path: string, inputPaths: string[]): Promise<void> {
  const places = await identitiesUpFrom(path);
  for (const input of inputPaths) {
    const stats = await stat(input).catch(() => null);
    if (!(stats?.isFile() || stats?.isDirectory()) || !places.includes((await identitiesUpFrom(input))[0]))
      continue;
    const harm = stats.isFile() ? 'overwrite an input file' : `change the input folder ${input}`;
    throw new InputError(`Writing ${path} would ${harm}; choose another place.`);
  }
}
