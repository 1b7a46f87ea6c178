// The checks on whether the training error is too good to be true, and on a changed relation.
import { checkInSample } from '../checks/predictions/in-sample';
import { findLeaks } from '../checks/leaks/leak';
import { checkPredictionScale, checkTestPredictionScale } from '../checks/predictions/prediction-scale';
import { compareRelation } from '../checks/relation/relation';
import type { RelationReport } from '../checks/relation/result';
import { isNumeric } from '../table/dataset';
import type { Outcome, Prediction } from '../table/outcome';
import { failedCheck, IN_SAMPLE, OTHER_SCALE } from '../forecast/doubts';
import type { ModelForecast } from '../forecast/forecast';
import { heldOutAtRandom } from '../checks/predictions/random-folds';
import type { Doubt } from '../forecast/result';
import { fittedModel, type ScoredModel, type Study, usersModel } from '../forecast/scored-model';
import { scoreSample, withTestLabels } from '../forecast/scored-rows';
import type { DraftFinding } from '../findings';
import { pick } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import { defineTask } from '../runtime/executor';
import type { EvaluationInputs } from './evaluation-inputs';
import type { Run } from './run';
import type { Weighted } from './shift-stages';

const findLeaksTask = defineTask('findLeaks', findLeaks);

/** The columns that seem to give the target away. */
export async function leakStage(run: Run, { sample }: Weighted, outcome: Outcome): Promise<string[]> {
  const findings = await run.stage('leaks', [sample, outcome], () =>
    run.executor.run(findLeaksTask, {
      x: sample.x.train,
      y: pick(outcome.labels.train, sample.rows.train),
      featureColumns: sample.features.map(({ column }) => column),
      task: outcome.task,
    }),
  );
  run.note('leaks', findings);
  return findings.flatMap(({ columns }) => columns ?? []);
}

/** One of the user's models, with what its training scores show of how they were made. */
export interface CheckedModel {
  model: ScoredModel;
  doubts: Doubt[];
  /** How many times larger its loss should be on rows as new as the test rows. */
  optimism: number;
}

function checkPrediction(
  run: Run,
  study: Study,
  { weighted, outcome, own }: EvaluationInputs,
  prediction: Prediction,
): CheckedModel & { findings: DraftFinding[] } {
  const model = usersModel(prediction, outcome);
  const { scored } = scoreSample(study, model);
  const named = { name: model.name, column: prediction.columns[0] };
  const clean = { model, doubts: [], optimism: 1, findings: [] };
  const scaled = { ...named, scale: run.options.predictionScale };
  const offScale = checkPredictionScale(scored, scaled);
  if (offScale.length > 0) return { ...clean, doubts: [OTHER_SCALE], findings: offScale };
  if (!own) return clean;

  const offInTest = checkTestPredictionScale(scored, pick(own.scores.test.data, scored.test.rows), scaled);
  if (offInTest.length > 0) return { ...clean, doubts: [OTHER_SCALE], findings: offInTest };

  const ours = scoreSample(study, fittedModel('ours', own.scores, outcome)).scored.train;
  const inputAbsent = weighted.dataset.columns.some(
    ({ role, present }) => role !== 'target' && role !== 'weight' && !present.test,
  );
  const inSample = checkInSample(scored, { ...named, ownScores: ours.scores, seed: study.seed, inputAbsent });
  if (inSample.length > 0) return { ...clean, doubts: [IN_SAMPLE], findings: inSample };
  const losses = {
    strict: mean(ours.loss),
    random: own.randomFoldLoss ?? Infinity,
    theirs: mean(scored.train.loss),
  };
  const atRandom = heldOutAtRandom(losses, study.folds, model.name);
  if (!atRandom) return clean;
  const at = { side: 'train', column: named.column } as const;
  const finding: DraftFinding = {
    code: 'random-folds',
    severity: 'warning',
    message: atRandom.doubt.reason,
    at,
  };
  return { model, doubts: [atRandom.doubt], optimism: atRandom.ratio, findings: [finding] };
}

export function predictionStages(run: Run, study: Study, inputs: EvaluationInputs): Promise<CheckedModel[]> {
  const { weighted, outcome, own } = inputs;
  return Promise.all(
    weighted.dataset.predictions.map(async (prediction) => {
      const stage = `checks on ${prediction.name}`;
      const work = run.stage(stage, [prediction, own?.scores, study.weights], () =>
        checkPrediction(run, study, inputs, prediction),
      );
      const checked = await run.orElse(`The ${stage}`, work, (reason) => {
        const doubts = [failedCheck(reason)];
        return { model: usersModel(prediction, outcome), doubts, optimism: 1, findings: [] };
      });
      run.note(stage, checked.findings);
      return checked;
    }),
  );
}

/** `losses` are means of `scored`'s loss; the test side's draws on the labels. */
export function relationStage(
  run: Run,
  { weighted, shift, testLabels }: EvaluationInputs,
  { scored }: ModelForecast,
  losses: { trainLoss: number; testLoss: number },
): Promise<RelationReport> {
  return run.stage('relation', [scored, testLabels], () => {
    const { group } = weighted.dataset;
    const cells = group && pick(isNumeric(group) ? group.values.test : group.codes.test, scored.test.rows);
    const context = {
      ...losses,
      shiftDetected: shift.shift.detected,
      testGroups: cells ?? undefined,
      seed: run.options.seed,
    };
    return compareRelation(withTestLabels(scored, testLabels), context);
  });
}
