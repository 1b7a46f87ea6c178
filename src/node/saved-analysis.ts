// NAME.covshift.json: a version, then the options, with paths relative to the file.
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../core/runtime/errors';
import { parseOptions } from '../core/parse-options';
import type { Options } from '../core/options';

export const SAVED_ANALYSIS_VERSION = 1;
export const PATH_OPTIONS = ['train', 'test', 'labels', 'testLabels'] as const;

function mapPaths(options: Options, change: (path: string) => string): Options {
  const changed = { ...options };
  for (const name of PATH_OPTIONS) if (options[name] !== undefined) changed[name] = change(options[name]);
  return changed;
}

/** A path as a file at `configPath` holds it. */
export function portablePath(path: string, configPath: string): string {
  const fromConfig = relative(dirname(resolve(configPath)), resolve(path));
  // Windows has no relative path to another drive.
  return isAbsolute(fromConfig) ? fromConfig : fromConfig.replaceAll(sep, '/') || '.';
}

/** Options at their default are left out, so that the file shows only what was chosen. */
export function serializeAnalysis(options: Options, configPath: string): string {
  const portable = mapPaths(options, (path) => portablePath(path, configPath));
  const defaults = new Map(Object.entries(parseOptions({ train: options.train })));
  const chosen = Object.entries(portable).filter(
    ([name, value]) => name === 'train' || JSON.stringify(value) !== JSON.stringify(defaults.get(name)),
  );
  return `${JSON.stringify({ version: SAVED_ANALYSIS_VERSION, ...Object.fromEntries(chosen) }, null, 2)}\n`;
}

/** Gives `parse` the options in a saved file. `what` names its kind. */
export function parseSaved<T>(
  text: string,
  configPath: string,
  what: string,
  parse: (options: object) => T,
): T {
  const file = basename(configPath);
  const saved = parseJson(text, file);
  if (typeof saved !== 'object' || saved === null || !('version' in saved)) {
    throw new InputError(`${file} is not a saved ${what}: it has no "version".`, { file });
  }
  checkVersion(saved.version, file);
  const options = Object.entries(saved).filter(([name]) => name !== 'version' && name !== '$schema');
  try {
    return parse(Object.fromEntries(options));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`, { file }) : error;
  }
}

export const parseAnalysis = (text: string, configPath: string): Options =>
  parseSaved(text, configPath, 'analysis', (options) =>
    mapPaths(parseOptions(options), (path) => resolve(dirname(configPath), path)),
  );

function checkVersion(version: unknown, file: string): void {
  if (version === SAVED_ANALYSIS_VERSION) return;
  const message =
    typeof version === 'number' && version > SAVED_ANALYSIS_VERSION
      ? `${file} was saved by a newer covshift (format ${version}); update covshift to open it.`
      : `${file} has the version ${JSON.stringify(version)}; it must be ${SAVED_ANALYSIS_VERSION}.`;
  throw new InputError(message, { file });
}

export function parseJson(text: string, file: string): unknown {
  const json = text.replace(/^\uFEFF/, '');
  try {
    return JSON.parse(json);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error));
    const line = position ? json.slice(0, Number(position[1])).split('\n').length : undefined;
    throw new InputError(`${file} is not valid JSON${line ? ` at line ${line}` : ''}.`, { file, line });
  }
}
