import { confusionMetric, hitsOver, NO_TERM, positiveOrMacro } from './confusion';
import { type ClassMetric, SHARE } from './metric';

/** What is left of 1 when shares that make up the whole are taken from it. */
const ROUNDING = 1e-12;

export const precision: ClassMetric = {
  ...SHARE,
  id: 'precision',
  name: 'precision',
  ...confusionMetric((tally) => hitsOver(tally, 0, 1), positiveOrMacro),
};

export const recall: ClassMetric = {
  ...SHARE,
  id: 'recall',
  name: 'recall',
  ...confusionMetric((tally) => hitsOver(tally, 1, 0), positiveOrMacro),
};

/** The recall of all the other classes together. */
export const specificity: ClassMetric = {
  ...SHARE,
  id: 'specificity',
  name: 'specificity',
  ...confusionMetric(({ hits, actual, predicted }) => {
    const [others, falseAlarms] = [1 - actual, predicted - hits];
    if (!(others > ROUNDING)) return NO_TERM;
    return {
      value: Math.max(0, 1 - falseAlarms / others),
      byHits: 1 / others,
      byActual: -falseAlarms / others ** 2,
      byPredicted: -1 / others,
    };
  }, positiveOrMacro),
};

export const f1: ClassMetric = {
  ...SHARE,
  id: 'f1',
  name: 'F1',
  isShare: false,
  ...confusionMetric((tally) => hitsOver(tally, 1 / 2, 1 / 2), positiveOrMacro),
};
