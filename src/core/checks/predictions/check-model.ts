// What a user's scores show of how they were made. The first fault found explains the rest.
import type { DraftFinding } from '../../findings';
import { IN_SAMPLE, OTHER_SCALE, WORSE_THAN_CHANCE } from '../../forecast/doubts';
import type { Candidate, Study } from '../../forecast/scored-model';
import { scoreSample } from '../../forecast/scored-rows';
import { mean } from '../../numeric/summary';
import type { Options } from '../../options';
import { checkChance } from './chance';
import { checkInSample } from './in-sample';
import { checkPredictionScale } from './prediction-scale';
import { heldOutAtRandom } from './random-folds';

export type ModelCheck = Pick<Candidate, 'doubts' | 'optimism'> & { findings: DraftFinding[] };

interface Request extends Pick<Candidate, 'model' | 'yardstick'> {
  study: Study;
  /** Where findings are placed. */
  column: string;
  classes: string[];
  scale: Options['predictionScale'];
  /** The yardstick's, where folds are groups or times. */
  randomFoldLoss: number | null;
  inputAbsent: boolean;
}

export function checkModel({ study, model, yardstick, randomFoldLoss, ...given }: Request): ModelCheck {
  const { scored } = scoreSample(study, model);
  const context = { ...given, name: model.name, seed: study.seed };
  const clean = { doubts: [], optimism: 1, findings: [] };
  const offScale = checkPredictionScale(scored, context);
  if (offScale.length > 0) return { ...clean, doubts: [OTHER_SCALE], findings: offScale };
  const misread = checkChance(scored, context);
  if (misread.length > 0) return { ...clean, doubts: [WORSE_THAN_CHANCE], findings: misread };
  if (!yardstick) return clean;

  const ours = scoreSample(study, yardstick).scored.train;
  const inSample = checkInSample(scored, { ...context, ownScores: ours.scores });
  if (inSample.length > 0) return { ...clean, doubts: [IN_SAMPLE], findings: inSample };
  const losses = {
    strict: mean(ours.loss),
    random: randomFoldLoss ?? Infinity,
    theirs: mean(scored.train.loss),
  };
  const atRandom = heldOutAtRandom(losses, study.folds, model.name);
  if (!atRandom) return clean;
  const { doubt, ratio } = atRandom;
  const at = { side: 'train', column: given.column } as const;
  const finding = { code: 'random-folds', severity: 'warning', message: doubt.reason, at } as const;
  return { doubts: [doubt], optimism: ratio, findings: [finding] };
}
