import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addOptionFlags, asFlag, optionsFromFlags } from '../../../src/cli/flags';
import { withHints } from '../../../src/node/hints';
import { hint } from '../../../src/core/findings';
import { parseOptions } from '../../../src/core/parse-options';
import { optionsSchema } from '../../../src/core/options';

function parse(line, saved = { train: 'a.csv' }) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addOptionFlags(command);
  return optionsFromFlags(command.parse(line.split(/\s+/).filter(Boolean), { from: 'user' }).opts(), saved);
}

function refusalOf(line) {
  try {
    return parse(line);
  } catch ({ message, hints }) {
    return withHints(message, hints, asFlag);
  }
}

test('no flags give the defaults', () => {
  expect(parse('')).toEqual(parseOptions({ train: 'a.csv' }));
});

test('numbered labels hold only for the saved test file and target', () => {
  const label = { row: 3, label: '7' };
  const saved = { train: 'a.csv', test: 'b.csv', target: 'y', enteredLabels: [label] };
  const labels = (line) => parse(line, saved).enteredLabels;
  expect(labels('--test ./b.csv --seed 2')).toEqual([label]);
  expect(labels('--test today/b.csv')).toEqual([{ ...label, fingerprint: 'unknown' }]);
  expect(labels('--target z')).toEqual([{ ...label, target: 'y' }]);
});

test('every option has a flag', () => {
  const options =
    parse(String.raw`--split last:20% --labels y.csv --target y --prediction p --target-transform log
    --ignore a,b --ignore c\,d --include id --type zip=category --type a=b=text --time day
    --separator ; --test-separator tab --encoding UTF8 --train-decimal , --date-order dmy --test-header 0
    --basis spline --select iwsc --weights column:w --ridge 1e-3 --flattening 0 --prior-mean free
    --posterior weighted --noise-sd 2 --along x --seed 0 --fail-on shift --fail-on error-ratio=1.5
    --task classification --prediction-scale log --positive yes --threshold -0.5 --metric auc --group shop
    --test-labels t.csv --missing -999,? --sheet Data --train-sheet A --test-sheet B --sample 500 --model trees --window last
    --cost fp=5,fn=100 --top 5% --sample-weight years --by region --id shop,day --include-rows --when-unsure pass
    --fail-on data,unreliable --fail-on F1<.9 --test-encoding Shift_JIS`);
  expect(options).toEqual({
    train: 'a.csv',
    split: 'last:20%',
    labels: 'y.csv',
    target: 'y',
    prediction: 'p',
    targetTransform: 'log',
    ignore: ['a', 'b', 'c,d'],
    include: ['id'],
    types: [
      { column: 'zip', type: 'category' },
      { column: 'a=b', type: 'text' },
    ],
    time: 'day',
    trainFormat: { separator: 'semicolon', encoding: 'utf-8', decimal: 'comma', dateOrder: 'dmy' },
    testFormat: { separator: 'tab', encoding: 'shift_jis', dateOrder: 'dmy', header: 0 },
    basis: 'spline',
    select: 'iwsc',
    weights: 'column:w',
    ridge: 0.001,
    flattening: 0,
    priorMean: 'free',
    posterior: 'weighted',
    noiseSd: 2,
    along: 'x',
    cost: 'fp=5,fn=100',
    top: '5%',
    sampleWeight: 'years',
    by: 'region',
    id: ['shop', 'day'],
    includeRows: true,
    seed: 0,
    failOn: ['shift', 'error-ratio=1.5', 'data', 'unreliable', 'f1<.9'],
    task: 'classification',
    predictionScale: 'log',
    positive: 'yes',
    threshold: -0.5,
    metric: 'auc',
    group: 'shop',
    testLabels: 't.csv',
    enteredLabels: [],
    missing: ['-999', '?'],
    sheet: 'Data',
    trainSheet: 'A',
    testSheet: 'B',
    sample: 500,
    model: 'trees',
    window: 'last',
    whenUnsure: 'pass',
  });
  expect(Object.keys(optionsSchema.entries).filter((name) => !(name in options))).toEqual(['test']);
});

test('--prediction can be repeated, and --no-group overrides a saved group', () => {
  const options = parse('--prediction a,b --prediction p_* --no-group', { train: 'a.csv', group: 'shop' });
  expect(options).toMatchObject({ prediction: ['a,b', 'p_*'], group: null });
});

test('a flag replaces its saved option and leaves the rest', () => {
  const saved = parseOptions({
    train: 'a.csv',
    test: 'b.csv',
    target: 'y',
    seed: 5,
    ignore: ['a'],
    testFormat: { header: 2, separator: 'bar' },
  });
  const options = parse('--no-target --ignore b --split k=1 --test-header 3', saved);
  expect(options).toMatchObject({ target: null, seed: 5, ignore: ['b'], split: 'k=1' });
  expect(options.testFormat).toEqual({ header: 3, separator: 'bar' });
  expect(options).not.toHaveProperty('test');
});

test.each([
  ['--noise-sd 0', /must be above 0, not 0 \(--noise-sd\)/],
  ['--header 1.5', /must be a whole number, not 1.5 \(--header\)/],
  ['--fail-on drift', /must be shift, data, .*, not "drift" \(--fail-on\)/],
  ['--fail-on=', /It must name at least one/],
  ['--weights magic', /must be auto, .*\(--weights\)/],
  ['--ridge much', /It must be a number/],
  ['--basis cubic', /It must be one of auto, linear/],
  ['--type zip', /It must be NAME=TYPE/],
  ['--test b.csv --split k=1', /a test file or --split, not both/],
])('%s is refused', (line, cause) => {
  expect(refusalOf(line)).toMatch(cause);
});

test.each([
  [hint('include', ['Id']), '--include Id'],
  [hint('types', [{ column: 'zip code', type: 'category' }]), '--type "zip code=category"'],
  [hint('dateOrder', 'dmy'), '--date-order dmy'],
  [hint('target', null), '--no-target'],
  [hint('testLabels'), '--test-labels'],
])('%j is typed as %s', (given, flag) => {
  expect(asFlag(given)).toBe(flag);
});

test.each([
  '--cost fp=5,fp=6',
  '--cost fp',
  '--cost xy=1',
  '--top 0',
  '--top 0%',
  '--top 101%',
  '--top 0.05',
])('%s is refused, with an example', (line) => expect(() => parse(line)).toThrow(/such as/));
