// Questions about how the files are read.
import * as vscode from 'vscode';
import { plural } from '../../core/format';
import { InputError } from '../../core/runtime/errors';
import { readSheetNames } from '../headers';
import { type Ask, marking, typedNumber } from './ask';
import { answered, pick } from './pick';
import { chooseSheets } from './sheets';

const USUAL_SAMPLES = [10_000, 100_000, 1_000_000];

export const changeMissing: Ask = async ({ options }) => {
  const text = await vscode.window.showInputBox({
    title: 'Missing values',
    prompt: 'More spellings of a missing value, with commas between. Empty cells and NA count already.',
    placeHolder: '-999, unknown',
    value: options.missing.join(', '),
    ignoreFocusOut: true,
  });
  return {
    missing: answered(text)
      .split(',')
      .map((spelling) => spelling.trim())
      .filter(Boolean),
  };
};

export const changeSheet: Ask = async ({ options }) => {
  const sheets = await Promise.all([options.train, options.test ?? []].flat().map(readSheetNames));
  if (sheets.every(({ length }) => length === 0)) throw new InputError('Only an Excel workbook has sheets.');
  const change = await chooseSheets(options, true);
  if (Object.keys(change).length === 0) throw new InputError('There is no other sheet to choose.');
  return change;
};

export const changeSample: Ask = async ({ options }) => {
  const sizes = [...new Set([...USUAL_SAMPLES, options.sample ?? []].flat())].sort((a, b) => a - b);
  const choices = [
    { label: 'All rows', value: undefined },
    ...sizes.map((value) => ({ label: plural(value, 'row'), value })),
  ];
  const question = {
    title: 'Sample',
    placeholder: 'At most how many rows of each side? Choose or type a number',
  };
  const typed = typedNumber((rows) => Number.isInteger(rows) && rows > 0);
  return { sample: await pick(question, marking(choices, options.sample), typed) };
};
