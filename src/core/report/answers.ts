// Every sentence, under the question that it answers, and those of them that make the short verdict.
import * as advice from './advice-sentences';
import { exactSentence } from './exact-findings';
import * as forecast from './forecast-sentences';
import type { Answer } from './report';
import * as shift from './shift-sentences';
import { rangeMatters, type Situation } from './situation';
import { timelineSentence } from './timeline-sentence';

type Say = (situation: Situation) => string | string[] | null | undefined;

const MOST_FLAWS = 3;

const flaws: Say = (situation) => situation.flaws.slice(0, MOST_FLAWS).map(({ message }) => message);
const defects: Say = ({ report }) => report.data.defects.map(({ message }) => message);
const repeats: Say = ({ repeated }) => repeated?.message;
const unlikeLabels: Say = ({ report }) =>
  report.findings.find(({ code }) => code === 'unrepresentative-labels')?.message;
const urgentLabels: Say = (situation) => (rangeMatters(situation) ? advice.labelsSentence(situation) : null);

const WHAT_MOVED: Say[] = [
  shift.priorSentence,
  shift.shiftSentence,
  shift.setAsideSentence,
  shift.predictionShiftSentence,
  shift.overlapSentence,
];
const HOW_IT_WILL_DO: Say[] = [
  forecast.labelledSentence,
  forecast.forecastSentence,
  forecast.aucSentence,
  forecast.biasSentence,
  forecast.dominanceSentence,
  forecast.leaningSentence,
  forecast.unreliableSentence,
  forecast.planSentence,
];
const WHY: Say[] = [
  ({ report }) => timelineSentence(report),
  forecast.relationSentence,
  forecast.driversSentence,
  forecast.lastBlockSentence,
];

const QUESTIONS: (Omit<Answer, 'sentences'> & { says: Say[] })[] = [
  {
    topic: 'data',
    question: 'Did the data move or break?',
    says: [defects, flaws, ...WHAT_MOVED, exactSentence, repeats],
  },
  {
    topic: 'error',
    question: 'How will the model do?',
    says: [
      ...HOW_IT_WILL_DO,
      advice.slicesSentence,
      ...WHY,
      forecast.positiveSentence,
      advice.termsSentences,
      forecast.noForecastSentence,
    ],
  },
  {
    topic: 'model',
    question: 'Which model should I use?',
    says: [
      advice.comparisonSentence,
      advice.leaderStandingSentence,
      advice.thresholdSentence,
      advice.retrainingSentence,
    ],
  },
  {
    topic: 'rows',
    question: 'Which rows should I not trust?',
    says: [
      shift.brokenRowsSentence,
      advice.segmentSentence,
      shift.supportSentence,
      shift.apartRowsSentence,
      advice.noWeakRowsSentence,
    ],
  },
  {
    topic: 'labels',
    question: 'What would labels tell me?',
    says: [advice.labelsSentence, unlikeLabels, advice.labelledMeanSentence],
  },
];

const said = (says: Say[], situation: Situation): string[] => [
  ...new Set(says.flatMap((say) => say(situation) ?? [])),
];

export function answersOf(situation: Situation): Answer[] {
  const answers = QUESTIONS.map(({ says, ...asked }) => ({ ...asked, sentences: said(says, situation) }));
  return answers.filter(({ sentences }) => sentences.length > 0);
}

/** Most important first: what is broken, then what the labels show if there are any. */
export function sentencesOf(situation: Situation): string[] {
  const story = situation.lead?.combined
    ? [...HOW_IT_WILL_DO, unlikeLabels, ...WHAT_MOVED]
    : [...WHAT_MOVED, ...HOW_IT_WILL_DO];
  return said(
    [
      flaws,
      defects,
      ...story,
      ...WHY,
      exactSentence,
      shift.supportSentence,
      repeats,
      urgentLabels,
      forecast.noForecastSentence,
    ],
    situation,
  );
}
