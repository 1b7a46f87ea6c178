import type { Outcome } from '../table/outcome';
import type { DraftFinding } from '../findings';
import { chooseRidge, type Selection } from '../learners/ridge/choose-ridge';
import { type Fit, fitModel } from '../learners/ridge/fit';
import { type Search, searchModels } from '../learners/ridge/search';
import { inTargetUnits, smearingOf } from '../learners/ridge/target';
import { sharedFloat64 } from '../numeric/buffers';
import { modelOf, type Options } from '../options';
import { type PerSide, perSide } from '../sides';
import type { Run } from './run';
import type { Weighted } from './shift-stages';

/** With two classes it is fitted to their values, and with more to the first contrast among them. */
export interface RidgeMember {
  search: Search;
  selection: Selection;
  fit: Fit;
  smearing: number;
  /** For every row, out of sample, in the target's units. */
  predictions: PerSide<Float64Array>;
}

function selectionFindings(
  { criterion, choices, priorFlattening }: Selection,
  options: Options,
): DraftFinding[] {
  const asked = choices.find((choice) => choice.criterion === options.select);
  if (criterion !== options.select) {
    const message = `The criterion ${options.select} does not apply, so leave-one-out chose λ. ${asked?.reason ?? ''}`;
    return [{ code: 'criterion-unavailable', severity: 'warning', message }];
  }
  if (priorFlattening === null || options.ridge !== undefined) return [];
  const message =
    'With a free prior mean the criterion falls as λ grows, so λ is the largest tried and the model is the least-squares fit.';
  return [{ code: 'ridge-on-edge', severity: 'info', message }];
}

export async function ridgeStages(
  run: Run,
  weighted: Weighted,
  outcome: Outcome,
  options: Options,
): Promise<RidgeMember> {
  const { sample, folds } = weighted;
  const data = { sample, outcome, folds, weights: weighted.weights.values.train };
  const search = await run.timed('model search', () =>
    searchModels(data, { ...options, asMember: modelOf(options) !== 'ridge' }, run),
  );
  const noiseSd = options.noiseSd && options.noiseSd / search.target.scale.unit;
  const selection = chooseRidge(search.paths, search.ridges, { ...options, noiseSd });
  run.note('selection', selectionFindings(selection, options));
  const { ridge, flattening, priorFlattening } = selection;
  const blended = modelOf(options) === 'auto' && !outcome.classes;
  const fitted = await run.stage(
    'final fit',
    [search.chosen, ridge, flattening, priorFlattening, blended],
    async () => {
      const fit = await fitModel(
        { ...data, search, executor: run.executor, cache: run.cache },
        selection,
        blended,
      );
      const smearing = smearingOf(search.target, fit.predictions.train);
      const predictions = perSide((side) => {
        const [values, converted] = [fit.predictions[side], sharedFloat64(sample.counts[side])];
        for (let i = 0; i < values.length; i++)
          converted[i] = inTargetUnits(values[i], search.target.scale, smearing);
        return converted;
      });
      return { fit, smearing, predictions };
    },
  );
  return { search, selection, ...fitted };
}
