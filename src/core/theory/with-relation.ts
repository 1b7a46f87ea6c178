// The papers' quantities are worked out with no test labels. This brings them into line with what the labels show.
import { tableRow } from '../checks/relation/relation';
import type { RelationReport } from '../checks/relation/result';
import type { BoundReport, ClassesReport, ErrorReport } from '../forecast/result';
import type { LearningCurve } from './result';

interface Theory {
  error: ErrorReport | null;
  bound: BoundReport | null;
  learningCurve: LearningCurve | null;
  classes: ClassesReport | null;
}

/** In nats. A bias below this is lost in the noise of the learning curve. */
const LEAST_BIAS = 0.02;
const NOT_BOUND = 'The labels show a changed relation, so these do not limit the test rows’ loss.';
const NOT_G1 =
  'This G¹ is what an unchanged relation would give. The labels show that it has changed, which adds about D₁ to it.';

export function withRelation(
  { error, bound, learningCurve, classes }: Theory,
  found: RelationReport | null,
): Theory & { relation: RelationReport | null } {
  const isBiased = [learningCurve?.train, learningCurve?.test].some((fit) => (fit?.bias ?? 0) > LEAST_BIAS);
  const relation = found?.table1 && isBiased ? { ...found, table1: tableRow(found.cause, true) } : found;
  if (!relation?.changed) return { error, bound, learningCurve, classes, relation };
  const qualified = <Bound extends { reason?: string }>(own: Bound): Bound => ({
    ...own,
    reason: [own.reason, NOT_BOUND].filter(Boolean).join(' '),
  });
  return {
    error,
    learningCurve,
    relation,
    bound: bound && { ...qualified(bound), theoremNote: bound.g1 === null ? undefined : NOT_G1 },
    classes: classes && {
      ...classes,
      bound: classes.bound && { ...qualified(classes.bound), d1: relation.d1, d2: 1 },
    },
  };
}
