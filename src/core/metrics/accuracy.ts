import { confusionMetric, hitsOver, meanOver } from './confusion';
import { type ClassMetric, SHARE } from './metric';

export const accuracy: ClassMetric = {
  ...SHARE,
  id: 'accuracy',
  name: 'accuracy',
  ...confusionMetric(
    ({ hits }) => ({ value: hits, byHits: 1, byActual: 0, byPredicted: 0 }),
    (tallies) => tallies.map(() => 1),
  ),
};

/** The mean recall over the classes that occur. */
export const balancedAccuracy: ClassMetric = {
  ...SHARE,
  id: 'balanced-accuracy',
  name: 'balanced accuracy',
  ...confusionMetric(
    (tally) => hitsOver(tally, 1, 0),
    (tallies) => meanOver(tallies.map(({ actual }) => actual > 0)),
  ),
};
