// The ridge's steps, each kept apart so that a change of λ or of the criterion repeats no search.
import { type RidgeMember, ridgeMember } from '../learners/model/ridge-member';
import type { WantedBasis } from '../learners/ridge/basis-folds';
import { chooseRidge, type Selection, type SelectionOptions } from '../learners/ridge/choose-ridge';
import { fitModel, pathsOfAllRows } from '../learners/ridge/fit';
import { gridOf, isLargeSearch, searchBases, searchPaths, type TrainingData } from '../learners/ridge/search';
import type { Options } from '../options';
import type { Run } from './run';

export type RidgeOptions = SelectionOptions & Pick<Options, 'targetTransform'> & { basis: WantedBasis };

export const UNSHAPED = {
  basis: 'auto',
  select: 'auto',
  targetTransform: 'none',
  ridge: undefined,
  flattening: undefined,
  priorMean: 'zero',
  posterior: 'auto',
} as const;

/** `whose` tells one ridge's stages from another's. A member of a blend searches less than a ridge alone. */
export async function fitRidge(
  run: Run,
  whose: string,
  data: TrainingData,
  options: RidgeOptions & { isMember: boolean },
): Promise<{ member: RidgeMember; selection: Selection }> {
  const { sample, outcome, weights } = data;
  const bases = await run.stage(`${whose} search`, searchBases, {
    ...data,
    log: options.targetTransform === 'log',
    basis: options.basis,
    brief: options.isMember && isLargeSearch(sample),
    seed: run.options.seed,
  });
  const grid = { bases, ...gridOf(options), noiseSd: options.noiseSd };
  const search = await run.stage(`${whose} criteria`, searchPaths, grid);
  const noiseSd = options.noiseSd && options.noiseSd / search.target.scale.unit;
  const selection = chooseRidge(search.paths, search.ridges, { ...options, noiseSd });
  const { ridge, flattening, priorFlattening } = selection;
  const inputs = { search, sample, weights };
  const flattenings = [flattening, ...(priorFlattening === null ? [] : [priorFlattening])];
  const paths = await run.stage(`${whose} paths`, pathsOfAllRows, { ...inputs, flattenings });
  const chosen = { ridge, flattening, priorFlattening };
  const fit = await run.stage(`${whose} fit`, fitModel, {
    ...inputs,
    selection: chosen,
    paths,
    isMember: options.isMember,
  });
  const member = await run.stage(`${whose} ridge`, ridgeMember, {
    search,
    fit,
    outcome,
    rows: sample.rows.train,
  });
  return { member, selection };
}
