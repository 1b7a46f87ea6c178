import type { Executor } from '../../runtime/executor';
import { type Folds, independentRows, modelFolds } from '../../table/folds/folds';
import type { Outcome } from '../../table/outcome';
import type { EncodedSample } from '../../encoding/sample';
import { pick, sharedFloat64 } from '../../numeric/buffers';
import { pickRows } from '../../numeric/matrix';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { Options } from '../../options';
import type { WantedBasis } from './basis-folds';
import { type BasisChoice, chooseBasis } from './choose-basis';
import { type FlattenedPath, flattenedPaths, withTestPointCriteria } from './compare-criteria';
import { FOLDS, type RegressionProblem, RIDGES } from './problem';
import { type ModelTarget, modelTarget } from './target';

export interface BasisSearch extends BasisChoice {
  target: ModelTarget;
  problem: RegressionProblem;
  /** The rows that `candidates` and `paths` describe: `problem`, or part of it. */
  searched: RegressionProblem;
}

/** The chosen basis, with every criterion's view of every λ and γ. Picking one of those needs no new search. */
export interface Search extends BasisSearch {
  ridges: number[];
  paths: FlattenedPath[];
}

export interface TrainingData {
  /** With no test rows, the training rows stand in for them, and every criterion is plain validation. */
  sample: EncodedSample;
  outcome: Outcome;
  /** Of every training row. */
  weights: Float64Array;
  /** Of the sample's training rows. */
  folds: Folds;
}

const FLATTENINGS = [0, 0.5, 1];
/** A member's basis and λ are chosen on this many rows, if the sample has half as many again. */
const MEMBER_SEARCH_ROWS = 4000;
/** Past this many rows × columns², each basis costs about as much as the trees, so interactions are left to them. */
const MEMBER_SEARCH_WORK = 6e7;

function including(values: number[], extra: number | undefined): number[] {
  return extra === undefined || values.includes(extra) ? values : [...values, extra].sort((a, b) => a - b);
}

/** The sample's weights with mean 1. A floor keeps a user's zero weights from leaving nothing to fit. */
function sampleImportance(weights: Float64Array, rows: Uint32Array): Float64Array {
  const picked = pick(weights, rows).map((weight) => Math.max(weight, 1e-30));
  const average = mean(picked);
  return picked.map((weight) => weight / average);
}

function problemOf(
  { sample, weights, folds: given }: TrainingData,
  target: ModelTarget,
  seed: number,
): RegressionProblem {
  const rows = sample.rows.train;
  // Holding out the only unit would leave nothing to fit.
  const folds = given.units > 1 ? given : independentRows(rows.length);
  const foldOf = modelFolds(folds, seed, FOLDS);
  const { responses } = target;
  const importance = sampleImportance(weights, rows);
  const x = sample.counts.test > 0 ? sample.x : { ...sample.x, test: sample.x.train };
  return { x, y: responses[0], responses, importance, folds, foldOf, seed };
}

/** Only where leverages then give every other row its held-out prediction: independent rows, and one response. */
function partToSearch(problem: RegressionProblem): RegressionProblem {
  const { x, y, responses, importance, folds, foldOf, seed } = problem;
  const many = y.length >= 1.5 * MEMBER_SEARCH_ROWS && x.train.cols < MEMBER_SEARCH_ROWS;
  if (!many || folds.by !== 'row' || responses.length > 1) return problem;
  const rows = sampleIndices(y.length, MEMBER_SEARCH_ROWS, seededRandom(seed, 'searched rows'));
  const own = pick(y, rows);
  return {
    x: { ...x, train: pickRows(x.train, rows, sharedFloat64(rows.length * x.train.cols)) },
    y: own,
    responses: [own],
    importance: sampleImportance(importance, rows),
    folds: independentRows(rows.length),
    foldOf: Uint8Array.from(rows, (row) => foldOf[row]),
    seed,
  };
}

/** Whether a blend's ridge searches less than a ridge alone would, since the trees take over as the rows grow many. */
export const isLargeSearch = ({ x: { train } }: EncodedSample): boolean =>
  train.rows >= 1.5 * MEMBER_SEARCH_ROWS || train.rows * train.cols ** 2 > MEMBER_SEARCH_WORK;

export async function searchBases(
  request: TrainingData & { log: boolean; basis: WantedBasis; brief: boolean; seed: number },
  executor: Executor,
): Promise<BasisSearch> {
  const { sample, outcome, log, basis, brief, seed } = request;
  const target = modelTarget(outcome, log, sample.rows.train, seed);
  const problem = problemOf(request, target, seed);
  const searched = brief ? partToSearch(problem) : problem;
  const costly = searched.y.length * searched.x.train.cols ** 2 > MEMBER_SEARCH_WORK;
  const wanted = brief && basis === 'auto' && costly ? 'additive' : basis;
  return { target, problem, searched, ...(await chooseBasis(searched, wanted, executor)) };
}

/** The values to try: the usual ones, and any that the user fixed. */
export const gridOf = ({
  ridge,
  flattening,
}: Pick<Options, 'ridge' | 'flattening'>): { ridges: number[]; flattenings: number[] } => ({
  ridges: including(RIDGES, ridge),
  flattenings: including(FLATTENINGS, flattening),
});

export async function searchPaths(
  {
    bases,
    ridges,
    flattenings,
    noiseSd,
  }: { bases: BasisSearch; noiseSd?: number } & ReturnType<typeof gridOf>,
  executor: Executor,
): Promise<Search> {
  const { searched: problem, chosen, target } = bases;
  const request = { problem, basis: chosen.basis, blocks: chosen.blocks, testGram: chosen.testGram, ridges };
  const known = ridges === RIDGES ? chosen.criteria : null;
  const flattened = await flattenedPaths(request, flattenings, known, executor);
  const noise = noiseSd && (noiseSd / target.scale.unit) ** 2;
  return { ...bases, ridges, paths: await withTestPointCriteria(flattened, request, noise, executor) };
}
