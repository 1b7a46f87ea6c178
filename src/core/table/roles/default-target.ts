// The target where no option names one.
import { listColumns, quoteColumn } from '../../format';
import { hint } from '../../findings';
import { thinned } from '../../numeric/buffers';
import type { Options } from '../../options';
import { classIndices, countClasses } from './classes';
import type { DataColumn } from '../dataset';
import type { JoinedFiles } from '../files';
import type { JoinedColumn } from '../columns/join';
import { headerOf, type Note } from '../notes';
import { UNSEEN_CLASS } from '../outcome';
import { isUnnamed } from '../columns/pairs';
import { namesEveryClass, type PredictionColumns } from '../predictions/prediction-columns';
import { beatsMean } from '../predictions/shares';
import { countsRows, isIdName, isTargetName } from './identifiers';
import { withGapsMissing } from '../rows/rows';

const ROWS_COMPARED = 2000;
/** A column of labels is filled in nearly every training row. */
const MOST_TRAINING_GAPS = 0.05;

interface Choice {
  target?: JoinedColumn;
  notes: Note[];
}

function gapShare(data: DataColumn, side: 'train' | 'test'): number {
  const column = withGapsMissing(data);
  const cells = 'values' in column ? column.values[side] : column.codes[side];
  let gaps = 0;
  for (let i = 0; i < cells.length; i++)
    if ('values' in column ? Number.isNaN(cells[i]) : cells[i] < 0) gaps++;
  return gaps / cells.length;
}

function predicts(
  prediction: PredictionColumns,
  data: DataColumn,
  scale: Options['predictionScale'],
): boolean {
  if (namesEveryClass(prediction, data)) return true;
  const own = withGapsMissing(prediction.columns[0].data);
  const column = withGapsMissing(data);
  if ('levels' in own) {
    const classes = countClasses(column);
    return classes !== null && !classIndices(own, 'train', classes).includes(UNSEEN_CLASS);
  }
  const guesses = thinned(own.values.train, ROWS_COMPARED);
  if ('values' in column) {
    const values = thinned(column.values.train, ROWS_COMPARED);
    return beatsMean(guesses, scale === 'log' ? values.map(Math.log1p) : values);
  }
  const classes = countClasses(column, 3);
  if (classes?.names.length !== 2) return false;
  const second = thinned(classIndices(column, 'train', classes), ROWS_COMPARED);
  return (
    beatsMean(guesses, second) ||
    beatsMean(
      guesses,
      second.map((is) => 1 - is),
    )
  );
}

/** Labels may have been typed into the test file, which then lacks no column. */
function amongShared(
  shared: JoinedColumn[],
  prediction: PredictionColumns | undefined,
  scale: Options['predictionScale'],
): Choice {
  const lastIndex = Math.max(...shared.map(({ test }) => test?.index ?? 0));
  const isPlaced = ({ name, test }: JoinedColumn): boolean => isTargetName(name) || test?.index === lastIndex;
  const lacksLabels = ({ data }: JoinedColumn, least: number): boolean =>
    gapShare(data, 'test') > least && gapShare(data, 'train') <= MOST_TRAINING_GAPS;
  const chosen = (target: JoinedColumn, severity: Note['severity'], cause: string): Choice => {
    const message = `${quoteColumn(target.name)} is taken as the target, because ${cause}; you can choose another or none.`;
    const hints = [hint('target'), hint('target', null)];
    const fix = { title: 'Analyse the shift only', options: { target: null } };
    const at = target.test && headerOf(target.test, target.name);
    return {
      target,
      notes: [{ code: 'target-guessed', severity, message, columns: [target.name], at, fix, hints }],
    };
  };
  if (prediction) {
    const fitting = shared.filter(({ data }) => predicts(prediction, data, scale));
    const only = [
      fitting,
      fitting.filter((column) => lacksLabels(column, MOST_TRAINING_GAPS)),
      fitting.filter(isPlaced),
    ].find((columns) => columns.length === 1);
    if (only) return chosen(only[0], 'info', `${quoteColumn(prediction.name)} predicts it`);
  }
  // An input that has gone missing looks the same, hence the warning and the demand on its name or place.
  const sparse = shared.filter(
    (column) => isPlaced(column) && lacksLabels(column, isTargetName(column.name) ? 0 : 0.5),
  );
  if (sparse.length === 1)
    return chosen(sparse[0], 'warning', 'training rows have a value in it and test rows lack one');
  if (!prediction) return { notes: [] };
  const message = `It is unclear which column ${quoteColumn(prediction.name)} predicts, so only the shift is analysed; you can choose the target.`;
  return { notes: [{ code: 'target-unclear', severity: 'warning', message, hints: [hint('target')] }] };
}

/** The one column that the test file lacks or leaves unfilled, unless it has another use or only numbers the rows. */
export function defaultTarget(
  files: JoinedFiles,
  taken: Set<JoinedColumn | undefined>,
  prediction: PredictionColumns | undefined,
  scale: Options['predictionScale'],
): Choice {
  if (!files.test) return { notes: [] };
  const free = files.columns.filter((column) => {
    const { train, name, data } = column;
    const isRowNumber = isIdName(name) && 'values' in data && countsRows(data.values.train);
    return train && !taken.has(column) && !isUnnamed(train) && !isRowNumber;
  });
  const lacking = free.filter(({ test }) => !test);
  if (lacking.length === 0) {
    const shared = free.filter(
      ({ name, data, hasTooManyLevels }) => !isIdName(name) && data.type !== 'date' && !hasTooManyLevels,
    );
    return shared.length < 2 ? { notes: [] } : amongShared(shared, prediction, scale);
  }
  const candidates = lacking.length > 1 ? lacking.filter(({ name }) => !isIdName(name)) : lacking;
  if (candidates.length < 2) return { target: candidates.at(0), notes: [] };
  const columns = candidates.map((column) => column.name);
  const message = `${files.test.table.name} lacks ${listColumns(columns)}, so the target is unclear and only the shift is analysed; you can choose one.`;
  return {
    notes: [
      {
        code: 'target-unclear',
        severity: 'warning',
        message,
        hints: [hint('target')],
        columns,
        at: files.test,
      },
    ],
  };
}
