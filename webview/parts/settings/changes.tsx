// The options that differ from their defaults and are set far down the page, each with the way back.
import type { VNode } from 'preact';
import { formatNumber, listWords, plural } from '../../../src/core/format';
import { parseOptions } from '../../../src/core/parse-options';
import type { Options } from '../../../src/core/options';
import { BASIS_NAMES, CRITERION_TERMS } from '../../../src/core/report/terms';
import type { WithHost } from '../../frame/context';
import { LinkButton } from '../../ui/text';
import { MODEL_NAMES, weightsName } from '../../wording';

function fileNameOf(uri: string): string {
  return decodeURIComponent(uri.slice(uri.lastIndexOf('/') + 1));
}

type Describers = { [Name in keyof Options]?: (value: NonNullable<Options[Name]>) => string };

const DESCRIBERS: Describers = {
  labels: (uri) => `Labels file: ${fileNameOf(uri)}`,
  testLabels: (uri) => `Test labels: ${fileNameOf(uri)}`,
  ignore: (names) => `Left out: ${listWords(names)}`,
  include: (names) => `Kept as inputs: ${listWords(names)}`,
  types: (types) => `Types: ${listWords(types.map(({ column, type }) => `${column} as ${type}`))}`,
  missing: (codes) => `Read as missing: ${listWords(codes)}`,
  sample: (rows) => `Sample of ${plural(rows, 'row')}`,
  sheet: (name) => `Sheet: ${name}`,
  trainSheet: (name) => `Training sheet: ${name}`,
  testSheet: (name) => `Test sheet: ${name}`,
  positive: (name) => `Positive class: ${name}`,
  threshold: (value) => `Threshold: ${formatNumber(value)}`,
  model: (model) => `Our model: ${MODEL_NAMES[model]}`,
  basis: (basis) => `Basis: ${basis === 'auto' ? 'Automatic' : BASIS_NAMES[basis]}`,
  select: (criterion) => `Criterion: ${CRITERION_TERMS[criterion].name}`,
  weights: (weights) => `Weights: ${weightsName(weights)}`,
  ridge: (value) => `Penalty λ: ${formatNumber(value)}`,
  flattening: (value) => `Weighting γ: ${formatNumber(value)}`,
  priorMean: (value) => `Prior mean: ${value}`,
  posterior: (value) => `Posterior: ${value}`,
  noiseSd: (value) => `Noise sd: ${formatNumber(value)}`,
  along: (name) => `Fit drawn along ${name}`,
  includeRows: () => 'Rows in exported reports',
  seed: (value) => `Seed: ${value}`,
};

export function Changes({ host }: WithHost): VNode {
  const { options } = host;
  const defaults = parseOptions({ train: options.train });
  const changed = (Object.entries(DESCRIBERS) as [keyof Options, (value: unknown) => string][])
    .filter(([name]) => JSON.stringify(options[name]) !== JSON.stringify(defaults[name]))
    .map(([name, describe]) => ({ name, text: describe(options[name]) }));
  return (
    <div class="row">
      {changed.map(({ name, text }) => (
        <LinkButton
          key={name}
          class="link chip"
          title="Return to the default"
          aria-label={`Reset ${text}`}
          onClick={() => host.change({ [name]: undefined })}
        >
          {text} <span aria-hidden="true">×</span>
        </LinkButton>
      ))}
    </div>
  );
}
