// Broken inputs and predictions among the test rows, and the inputs as they would be without them.
import type { DataColumn, Dataset } from '../../table/dataset';
import type { Folds } from '../../table/folds/folds';
import { indicesBetween } from '../../numeric/buffers';
import { variance } from '../../numeric/summary';
import type { Executor } from '../../runtime/executor';
import { findCopies } from './copies';
import { findInputFaults } from './input-faults';
import { findPredictionFault, imitate, type Imitation } from './prediction-faults';
import {
  cellsOf,
  columnsOf,
  inTermsOf,
  profileColumn,
  profileInputs,
  sampleOf,
  sampleRows,
  type TrainingProfile,
} from './profile';
import { repair } from './repair';
import type { Incident } from './result';
import { copiesSentence, inputSentence, predictionSentence } from './sentences';

/** Plain data, from the training rows alone. */
export interface IncidentReference {
  profile: TrainingProfile;
  /** For each of the user's models, by name. */
  imitations: Map<string, Imitation[]>;
}

export interface Incidents {
  found: Incident[];
  /** The dataset's inputs with every fault undone; null if none has one. */
  repaired: DataColumn[] | null;
}

/** Of a model with a column for each class, those that vary most. */
const MOST_IMITATED = 2;

interface TrainingColumns {
  inputs: DataColumn[];
  models: { name: string; columns: DataColumn[] }[];
  /** Of every training row. */
  folds: Folds;
  seed: number;
}

export async function fitIncidentReference(
  { inputs, models, folds, seed }: TrainingColumns,
  executor: Executor,
): Promise<IncidentReference> {
  const profile = profileInputs(inputs, folds, seed);
  const imitations = models.map(async ({ name, columns }): Promise<[string, Imitation[]]> => {
    const imitated = columns
      .map((column) => profileColumn(column, profile.rows))
      .sort((a, b) => variance(b.sorted) - variance(a.sorted) || (a.name < b.name ? -1 : 1))
      .slice(0, columns.length > 2 ? MOST_IMITATED : 1);
    return [name, await Promise.all(imitated.map((column) => executor.run(imitate, { profile, column })))];
  });
  return { profile, imitations: new Map(await Promise.all(imitations)) };
}

async function brokenInputs(
  profile: TrainingProfile,
  dataset: Dataset,
  sample: Uint32Array,
  executor: Executor,
): Promise<Incidents> {
  const given = columnsOf(profile.inputs, dataset.inputs);
  const test = given.map((column) => cellsOf(column, 'test', sample));
  const faults = await executor.run(findInputFaults, { profile, test });
  let columns = given;
  // Lost values are drawn from the other inputs, so those are restored first.
  const isLoss = ({ kind }: (typeof faults)[number]): number =>
    Number(kind === 'default' || kind === 'misaligned');
  const found = faults
    .toSorted((a, b) => isLoss(a) - isLoss(b))
    .map((fault): Incident => {
      const { columns: repaired, rows } = repair(profile, columns, fault);
      columns = repaired;
      return {
        kind: fault.kind,
        model: null,
        columns: fault.places.map((place) => given[place].name),
        message: inputSentence(fault, profile.inputs, rows.length / dataset.files.test.rows),
        rows,
        ambiguous: fault.ambiguous,
      };
    });
  return {
    found,
    repaired: found.length > 0 ? dataset.inputs.map((input) => columns[given.indexOf(input)]) : null,
  };
}

/** `sample` holds test rows whose inputs are sound. */
async function brokenPredictions(
  profile: TrainingProfile,
  [model, imitations]: [string, Imitation[]],
  dataset: Dataset,
  sample: Uint32Array,
  executor: Executor,
): Promise<Incident[]> {
  for (const imitation of imitations) {
    const [column] = columnsOf([imitation.column], dataset.columns);
    const { values } = cellsOf(column, 'test', sample);
    const scored = sample.filter((_, i) => !Number.isNaN(values[i]));
    const inputs = columnsOf(profile.inputs, dataset.inputs).map((input) => cellsOf(input, 'test', scored));
    const predictions = cellsOf(column, 'test', scored);
    const fault = await executor.run(findPredictionFault, { profile, imitation, inputs, predictions });
    if (!fault) continue;
    const all = indicesBetween(0, dataset.files.test.rows);
    const given = inTermsOf(imitation.column, cellsOf(column, 'test', all));
    const rows = 'value' in fault ? all.filter((row) => given[row] === fault.value) : all;
    const message = predictionSentence(
      fault,
      imitation.column,
      sampleOf(predictions.values).sorted,
      rows.length / all.length,
    );
    return [{ kind: fault.kind, model, columns: [column.name], message, rows, ambiguous: false }];
  }
  return [];
}

export async function findIncidents(
  { profile, imitations }: IncidentReference,
  dataset: Dataset,
  executor: Executor,
): Promise<Incidents> {
  const testRows = dataset.files.test.rows;
  const sample = sampleRows(testRows, profile.inputs.length, profile.seed);
  const { found, repaired } = await brokenInputs(profile, dataset, sample, executor);
  const isBroken = new Uint8Array(testRows);
  for (const { rows } of found) for (const row of rows) isBroken[row] = 1;
  const sound = sample.filter((row) => !isBroken[row]);
  const ofModels = await Promise.all(
    [...imitations].map((own) => brokenPredictions(profile, own, dataset, sound, executor)),
  );
  const copies = findCopies(dataset);
  const ofRows: Incident[] = copies
    ? [
        {
          kind: 'copies',
          model: null,
          columns: copies.id === null ? [] : [copies.id],
          message: copiesSentence(copies, testRows),
          rows: copies.rows,
          ambiguous: false,
        },
      ]
    : [];
  return { found: [...found, ...ofModels.flat(), ...ofRows], repaired };
}
