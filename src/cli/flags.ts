// The flags that stand for analysis options, and how they become those options.
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../core/runtime/errors';
import { testRowsKey } from '../core/table/labels/entered';
import { quoteCell } from '../core/formats/wording';
import type { Hint } from '../core/findings';
import { parseOptions } from '../core/parse-options';
import {
  BASES,
  CRITERIA,
  DATE_ORDERS,
  DECIMAL_MARKS,
  type Options,
  METRICS,
  MODELS,
  SEPARATORS,
  TASKS,
  type EnteredLabel,
} from '../core/options';
import { type Side, SIDES } from '../core/sides';
import { FORMAT_HELP, OPTION_HELP } from '../node/option-help';
import {
  choiceValue,
  conditionsValue,
  encodingValue,
  listValue,
  numberValue,
  repeatedValue,
  typeValue,
} from './values';

export type Flags = Record<string, unknown>;

/** A flag's placeholder, empty for a switch, and its choices or its parser. */
type ValueForm = [
  placeholder: string,
  accepts?: readonly string[] | ((text: string, earlier: never) => unknown),
];
type FlagName = Exclude<keyof Options, 'train' | 'enteredLabels' | 'trainFormat' | 'testFormat'>;

const DATA_FLAGS = {
  test: ['file'],
  split: ['rule'],
  labels: ['file'],
  target: ['name'],
  prediction: ['name', repeatedValue],
  ignore: ['a,b', listValue],
  include: ['a,b', listValue],
  types: ['name=type', typeValue],
  time: ['name'],
  task: ['name', ['auto', ...TASKS]],
  predictionScale: ['name', ['same', 'log']],
  positive: ['class'],
  threshold: ['t', numberValue],
  metric: ['id', METRICS],
  cost: ['prices'],
  top: ['rows'],
  sampleWeight: ['name'],
  by: ['name'],
  group: ['name'],
  testLabels: ['path'],
  id: ['a,b', listValue],
  missing: ['a,b', listValue],
  sheet: ['name'],
  trainSheet: ['name'],
  testSheet: ['name'],
  sample: ['n', numberValue],
} satisfies Partial<Record<FlagName, ValueForm>>;

const GATE_FLAGS = {
  failOn: ['condition', conditionsValue],
  whenUnsure: ['what', ['fail', 'pass']],
  window: ['which', ['all', 'last']],
  includeRows: [''],
} satisfies Partial<Record<FlagName, ValueForm>>;

// Typed as the rest, so that a new option cannot compile without its flag.
const METHOD_FLAGS: Record<
  Exclude<FlagName, keyof typeof DATA_FLAGS | keyof typeof GATE_FLAGS>,
  ValueForm
> = {
  model: ['name', MODELS],
  targetTransform: ['name', ['none', 'log']],
  basis: ['name', ['auto', ...BASES]],
  select: ['name', CRITERIA],
  weights: ['method'],
  ridge: ['λ', numberValue],
  flattening: ['γ', numberValue],
  priorMean: ['name', ['zero', 'free']],
  posterior: ['name', ['auto', 'plain', 'weighted']],
  noiseSd: ['sd', numberValue],
  along: ['name'],
  seed: ['n', numberValue],
};

const FORMAT_FLAGS: Record<keyof typeof FORMAT_HELP, ValueForm> = {
  separator: ['name', SEPARATORS],
  encoding: ['name', encodingValue],
  decimal: ['mark', DECIMAL_MARKS],
  dateOrder: ['order', DATE_ORDERS],
  header: ['line', numberValue],
};

const flagOf = (name: string): string =>
  name === 'types' ? 'type' : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const keyOf = (flag: string): string => new Option(`--${flag}`).attributeName();

function optionOf(flag: string, [placeholder, accepts]: ValueForm, help: string): Option {
  const isChoice = typeof accepts === 'object';
  const option = new Option(
    placeholder ? `--${flag} <${placeholder}>` : `--${flag}`,
    isChoice ? `${help}: ${accepts.join(', ')}` : help,
  );
  return accepts
    ? option.argParser(isChoice ? choiceValue(accepts) : (accepts as (text: string) => unknown))
    : option;
}

function addFlags<Name extends string>(
  command: Command,
  forms: Record<Name, ValueForm>,
  help: NoInfer<Record<Name, string>>,
  except: string[] = [],
): void {
  for (const name of Object.keys(forms) as Name[])
    if (!except.includes(name)) command.addOption(optionOf(flagOf(name), forms[name], help[name]));
}

export function addFormatFlags(command: Command, heading: string): void {
  addFlags(command.optionsGroup(heading), FORMAT_FLAGS, FORMAT_HELP);
}

export function addOptionFlags(command: Command, except: string[] = []): void {
  addFlags(command.optionsGroup('Rows and columns:'), DATA_FLAGS, OPTION_HELP, except);
  command.option('--no-target', 'look at the shift only');
  command.option('--no-group', 'treat every row as independent, even where an id repeats');
  addFlags(command.optionsGroup('Model and weights:'), METHOD_FLAGS, OPTION_HELP);
  addFormatFlags(command, 'File format (for one file alone: --train-separator, --test-header and so on):');
  for (const [name, form] of Object.entries(FORMAT_FLAGS)) {
    for (const side of SIDES) command.addOption(optionOf(`${side}-${flagOf(name)}`, form, '').hideHelp());
  }
  addFlags(command.optionsGroup('Running and output:'), GATE_FLAGS, OPTION_HELP, except);
}

const defined = (entries: [string, unknown][]): Flags =>
  Object.fromEntries(entries.filter(([, value]) => value !== undefined));

function formatFromFlags(flags: Flags, side: Side): Flags {
  const names = Object.keys(FORMAT_FLAGS);
  return defined(names.map((name) => [name, flags[keyOf(`${side}-${flagOf(name)}`)] ?? flags[name]]));
}

/** Each flag that was given replaces its option in `saved`. `own` names the options that the command adds. */
export function flagsOver(
  flags: Flags,
  saved: Partial<Pick<Options, 'trainFormat' | 'testFormat'>>,
  own: string[],
): Flags {
  const names = [...own, ...Object.keys({ ...DATA_FLAGS, ...METHOD_FLAGS, ...GATE_FLAGS })];
  const given = defined(names.map((name) => [name, flags[keyOf(flagOf(name))]]));
  for (const name of ['target', 'group']) if (given[name] === false) given[name] = null;
  if ('test' in given && 'split' in given) throw new InputError('Give a test file or --split, not both.');
  const merged = {
    ...saved,
    ...('test' in given || 'split' in given ? { test: undefined, split: undefined } : {}),
    ...given,
    trainFormat: { ...saved.trainFormat, ...formatFromFlags(flags, 'train') },
    testFormat: { ...saved.testFormat, ...formatFromFlags(flags, 'test') },
  };
  return defined(Object.entries(merged));
}

export function optionsFromFlags(flags: Flags, saved: Partial<Options> = {}): Options {
  const options = parseOptions(flagsOver(flags, saved, ['train']));
  return saved.enteredLabels?.length
    ? { ...options, enteredLabels: labelsKept(parseOptions(saved), options) }
    : options;
}

/** Labels that have only a row's number hold for the saved test rows and target, and for no others that flags name. */
function labelsKept(saved: Options, options: Options): EnteredLabel[] {
  const [before, now] = [saved, options].map(({ train, test, ...rest }) =>
    testRowsKey({ ...rest, split: undefined, train: resolve(train), test: test && resolve(test) }),
  );
  return saved.enteredLabels.map((label) => ({
    ...(before !== now && { fingerprint: 'unknown' }),
    ...(saved.target && saved.target !== options.target && { target: saved.target }),
    ...label,
  }));
}

function typed(value: unknown): string {
  if (Array.isArray(value)) return value.map(typed).join(',');
  return typeof value === 'object' && value ? Object.values(value).join('=') : String(value);
}

/** A hint as it would be typed: `--type zip=category`. */
export function asFlag({ option, value }: Hint): string {
  if (value === undefined || value === null) return `--${value === null ? 'no-' : ''}${flagOf(option)}`;
  if (value === true) return `--${flagOf(option)}`;
  const text = typed(value);
  return `--${flagOf(option)} ${/^[\w.,=:-]+$/.test(text) ? text : quoteCell(text)}`;
}
