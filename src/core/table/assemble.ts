import { inlineExecutor } from '../runtime/executor';
import type { CellAddress } from '../findings';
import type { Options } from '../options';
import { perSide, perSideAsync, type Side } from '../sides';
import { cellRefuser, checkValues } from './cells/check-values';
import type { DataColumn, Dataset, FileSummary, NumberColumn, Role } from './dataset';
import { codedNumberFindings } from './cells/coded-numbers';
import { missingCodeFindings } from './cells/missing-codes';
import { samplingSentences } from './rows/sampling';
import { saveReading } from './cells/save-reading';
import { formatOf } from './file-notes';
import type { JoinedFiles } from './files';
import { unrelatedLabels } from './labels/agreement';
import { readKeys } from './labels/keys';
import { type RowTable, rowTableOf } from './labels/text-table';
import { withEveryLevel } from './roles/groups';
import type { JoinedColumn } from './columns/join';
import {
  cellOf,
  headerOf,
  locateAll,
  readRowAt,
  spotAt,
  toFindings,
  type InputFile,
  type Note,
  type Slot,
  type FileSpot,
} from './notes';
import { holdsClassChances, namesEveryClass } from './predictions/prediction-columns';
import { readOutcome } from './roles/read-outcome';
import { readPredictions } from './predictions/read-predictions';
import { findRepeats } from './rows/repeats';
import { assignRoles } from './roles/roles';
import { withSampleWeights } from './roles/sample-weights';
import type { ChosenRows } from './rows/rows';
import type { SpecialColumns } from './roles/special-columns';

/** A split takes both sides from the training file. */
const fileOn = (files: JoinedFiles, side: Side): InputFile => files[side] ?? files.train;

const slotOn = (files: JoinedFiles, side: Side, column?: JoinedColumn): Slot | undefined =>
  column?.[files.test ? side : 'train'];

function spotOf(files: JoinedFiles, chosen: ChosenRows, { side, row, column: name }: CellAddress): FileSpot {
  const slot = slotOn(
    files,
    side,
    files.columns.find((column) => column.name === name),
  );
  const file = fileOn(files, side);
  if (row === undefined) return slot && name !== undefined ? headerOf(slot, name) : { ...file, name };
  const tableRow = chosen.rows[side]?.[row] ?? row;
  const ownRow = slot?.alignment?.[tableRow] ?? tableRow;
  if (slot && name !== undefined && ownRow >= 0) return cellOf(slot, name, ownRow);
  return { ...file, name, fileRow: chosen.origins[side].fileRow[row] };
}

/** A column as written, for each data row of one side's file. */
async function readTexts(
  files: JoinedFiles,
  chosen: ChosenRows,
  side: Side,
  column?: JoinedColumn,
): Promise<string[]> {
  const slot = slotOn(files, side, column);
  if (!slot) return new Array<string>(chosen.origins[side].lines.length).fill('');
  return slot.table.verbatim(slot.index, { executor: inlineExecutor });
}

function rowTable(files: JoinedFiles, chosen: ChosenRows, side: Side, columns: JoinedColumn[]): RowTable {
  const slots = columns.flatMap((column) => {
    const slot = slotOn(files, side, column);
    return slot ? { ...slot, name: column.name } : [];
  });
  return rowTableOf(fileOn(files, side).table, chosen.origins[side], slots, { executor: inlineExecutor });
}

function summarize(files: JoinedFiles, chosen: ChosenRows, side: Side): FileSummary {
  const { table } = fileOn(files, side);
  const cells = files.columns.flatMap((column) => [...column.cells].filter(([slot]) => slot.table === table));
  const { sheet, sheets, sample } = table.source.facts;
  const ragged = side === 'train' || files.test ? table.index.lines.length - table.rows : 0;
  return {
    file: table.name,
    kind: table.source.kind,
    ...(sheet !== undefined && { sheet, sheets }),
    ...(sample && { sampledFrom: sample.of }),
    rows: chosen.origins[side].fileRow.length,
    fileRows: table.index.lines.length,
    leftOut: ragged + (side === 'train' ? chosen.incomplete : 0),
    format: formatOf(
      table,
      cells.map(([, own]) => own),
    ),
  };
}

export async function assembleDataset(
  files: JoinedFiles,
  chosen: ChosenRows,
  special: SpecialColumns,
  options: Options,
): Promise<Dataset> {
  const { columns, time, id, key, notes } = assignRoles(files, chosen, special);
  if (special.group?.hasTooManyLevels) {
    const j = files.columns.indexOf(special.group);
    const texts = await perSideAsync((side) => readTexts(files, chosen, side, files.columns[j]));
    columns[j] = withEveryLevel(columns[j], texts, chosen.origins);
  }
  const withRole = (role: Role): DataColumn | null => columns.find((column) => column.role === role) ?? null;
  const find = (address: CellAddress): FileSpot => spotOf(files, chosen, address);
  const refuse = cellRefuser(columns, find);
  const [target, inputs] = [withRole('target'), columns.filter((column) => column.role === 'input')];
  const given = special.predictions.map((each) => ({
    ...each,
    columns: each.columns.map((column) => columns[files.columns.indexOf(column)]),
  }));
  const hasClassColumns =
    target !== null &&
    given.some(
      (each) =>
        each.isConfidence === true || namesEveryClass(each, target) || holdsClassChances(each, target),
    );
  const task = options.task === 'auto' && hasClassColumns ? 'classification' : options.task;
  const ofTarget = target && special.target && readOutcome(target, special.target, task, given);
  const { findings: ofPredictions, ...predicted } = readPredictions(
    given,
    ofTarget?.outcome ?? null,
    options,
    refuse,
  );
  const { repeats, findings: ofRepeats } = findRepeats(inputs, target);
  const drafts = [
    ...(ofTarget?.findings ?? []),
    ...ofPredictions,
    ...(files.labelled?.isWeak ? unrelatedLabels(predicted) : []),
    ...ofRepeats,
    ...missingCodeFindings(columns, options.missing),
    ...codedNumberFindings(inputs, ofTarget?.outcome ?? null, options.types),
  ];
  const placed = drafts.map(({ at, ...remark }): Note => ({ ...remark, at: at && find(at) }));
  const dataset: Dataset = {
    files: perSide((side) => summarize(files, chosen, side)),
    origins: chosen.origins,
    columns,
    inputs,
    target,
    ...predicted,
    outcome: withSampleWeights(
      predicted.outcome,
      special.sampleWeight && columns[files.columns.indexOf(special.sampleWeight)],
      refuse,
    ),
    group: withRole('group'),
    repeats,
    weight: withRole('weight') as NumberColumn | null,
    time,
    id: id?.name ?? null,
    key: key.map(({ name }) => name),
    findings: await toFindings([...files.notes, ...special.notes, ...chosen.notes, ...placed, ...notes]),
    locate: (addresses) => locateAll(addresses.map(find)),
    readRow: (at) => readRowAt('side' in at ? find(at) : spotAt(files[at.source] ?? files.train, at)),
    sampling: samplingSentences([files.train, files.test]),
    savedReading: () => saveReading(files, inputs, options.missing),
    readIds: (side, name = id?.name) =>
      readTexts(
        files,
        chosen,
        side,
        files.columns.find((column) => column.name === name),
      ),
    testRowInNumberOrder: (place) => fileOn(files, 'test').table.source.rowInNumberOrder?.(place) ?? place,
    readKeys: async (side) => {
      const { columns: parts } = rowTable(files, chosen, side, key);
      return key.length > 0 && parts.length === key.length ? readKeys(parts) : null;
    },
    rowTable: (side) =>
      rowTable(
        files,
        chosen,
        side,
        files.columns.filter((column) => column !== special.target && !special.predicted.has(column)),
      ),
  };
  checkValues(dataset, options, refuse);
  return dataset;
}
