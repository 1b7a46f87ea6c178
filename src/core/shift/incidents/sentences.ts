// Each incident in the user's words.
import { formatCount, formatNumber, formatPercent, listColumns, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { quantileOfSorted } from '../../numeric/summary';
import type { Copies } from './copies';
import type { Conversion, InputFault } from './faults';
import type { PredictionFault } from './prediction-faults';
import type { InputProfile } from './profile';

const spell = ({ levels }: InputProfile, value: number): string =>
  levels ? quoteCell(levels.at(value) ?? 'a class that training lacks') : formatNumber(value, 6);

function formula({ factor, offset, units }: Conversion): string {
  const digits = units ? 5 : 3;
  const times =
    factor < 1 && Number.isInteger(1 / factor) && factor > 0
      ? `÷ ${formatNumber(1 / factor)}`
      : `× ${formatNumber(factor, digits)}`;
  const plus = `${offset < 0 ? '−' : '+'} ${formatNumber(Math.abs(offset), digits)}`;
  return [factor !== 1 && times, offset !== 0 && plus].filter(Boolean).join(' ');
}

function conversionSentence(name: string, conversion: Conversion, where: string): string {
  const { factor, offset, units } = conversion;
  if (units && offset !== 0) return `${name} looks like ${units.written} ${where}: ${formula(conversion)}.`;
  const example = units ? `, as from ${units.usual} to ${units.written}` : '';
  return `${name} looks ${factor === 1 ? 'offset' : 'like another unit'} ${where}: ${formula(conversion)}${example}.`;
}

/** `share` is that of the test rows concerned. */
export function inputSentence(fault: InputFault, inputs: InputProfile[], share: number): string {
  const [input, names] = [inputs[fault.places[0]], fault.places.map((place) => inputs[place].name)];
  const name = quoteColumn(input.name);
  switch (fault.kind) {
    case 'default': {
      const usual = fault.usualShare > 0 ? formatPercent(fault.usualShare) : 'none';
      return `${formatPercent(share)} of ${name} is ${input.levels ? '' : 'exactly '}${spell(input, fault.value)} in the test rows, against ${usual} in training, like a default value.`;
    }
    case 'unit':
      return conversionSentence(
        name,
        fault,
        `in ${fault.outside ? `${formatPercent(share)} of ` : ''}the test rows`,
      );
    case 'swap':
      return `${listColumns(names, 6)} ${names.length > 2 ? "hold one another's values" : 'are swapped'} in the test rows.`;
    case 'misaligned':
      return `${name} seems to be on the wrong test rows: its values are as before, but no longer go with the other inputs.`;
  }
}

export function copiesSentence({ id, rows }: Copies, testRows: number): string {
  const repeated = id === null ? 'every input' : `${quoteColumn(id)} and every input`;
  return `${formatCount(rows.length)} of ${formatCount(testRows)} test rows are copies of earlier ones, as a join can leave: they repeat ${repeated}, and count again in every figure.`;
}

const centralRange = (sorted: Float64Array): string =>
  [0.05, 0.95].map((share) => formatNumber(quantileOfSorted(sorted, share))).join(' to ');

/** `given` holds test predictions, ascending, and `share` is that of the test rows concerned. */
export function predictionSentence(
  fault: PredictionFault,
  column: InputProfile,
  given: Float64Array,
  share: number,
): string {
  const name = quoteColumn(column.name);
  const subject = `The test predictions in ${name}`;
  switch (fault.kind) {
    case 'constant':
    case 'default':
      return share === 1
        ? `Every test prediction in ${name} is ${spell(column, fault.value)}, whatever the inputs.`
        : `${formatPercent(share)} of the test predictions in ${name} are ${spell(column, fault.value)}, whatever the inputs, like a fallback value.`;
    case 'rounded':
      return `${subject} look rounded to ${fault.values} values, and the training ones are not.`;
    case 'rescaled':
      return `${subject} ${fault.looksLike ? `look like ${fault.looksLike}` : 'seem to be on another scale'}: most run from ${centralRange(given)}, and the training ones from ${centralRange(column.sorted)}.`;
    case 'misaligned':
      return `${subject} seem to be on the wrong rows: they do not follow the inputs, as the training ones do.`;
    case 'reversed':
      return `${subject} are reversed: they are high for the inputs that give low ones in training.`;
    case 'changed':
      return `${subject} do not follow the inputs as the training ones do: some may be on the wrong rows, or come from another model.`;
  }
}
