// Each side has its own sheet, also where both are in one workbook.
import { type Options, sheetOf } from '../../core/options';
import { SIDES } from '../../core/sides';
import { fileNameOf } from '../file-roles';
import { readSheetNames } from '../headers';
import type { OptionsChange } from '../option-changes';
import { pick } from './pick';

/** Asks for each side that has a choice; unless `again`, only where no sheet of its workbook is chosen. */
export async function chooseSheets(options: Options, again = false): Promise<OptionsChange> {
  const change: OptionsChange = {};
  for (const side of SIDES) {
    const file = options[side];
    if (file === undefined) continue;
    const taken = side === 'test' && file === options.train && sheetOf({ ...options, ...change }, 'train');
    const sheets = (await readSheetNames(file)).filter((sheet) => sheet !== taken);
    const current = sheetOf(options, side);
    const isSettled =
      current === undefined ? sheets.length === 1 && !taken : sheets.includes(current) && !again;
    if (sheets.length === 0 || isSettled) continue;
    const question = {
      title: `Sheet of ${fileNameOf(file)}`,
      placeholder: `Which sheet holds the ${side === 'train' ? 'training' : 'test'} rows?`,
    };
    const choices = sheets.map((value) => ({
      label: value,
      icon: 'table',
      current: value === current,
      value,
    }));
    change[`${side}Sheet`] = sheets.length === 1 ? sheets[0] : await pick(question, choices);
  }
  return change;
}
