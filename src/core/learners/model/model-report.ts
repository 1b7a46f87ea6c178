import type { DraftFinding } from '../../findings';
import type { Options } from '../../options';
import { termCount } from '../ridge/bases';
import type { Selection } from '../ridge/choose-ridge';
import type { ModelReport } from '../ridge/result';
import type { Model } from './model';

export function selectionFindings(
  { criterion, choices, priorFlattening }: Selection,
  { select, ridge }: Pick<Options, 'select' | 'ridge'>,
): DraftFinding[] {
  const asked = choices.find((choice) => choice.criterion === select);
  if (criterion !== select) {
    const message = `The criterion ${select} does not apply, so leave-one-out chose λ. ${asked?.reason ?? ''}`;
    return [{ code: 'criterion-unavailable', severity: 'warning', message }];
  }
  if (priorFlattening === null || ridge !== undefined) return [];
  const message =
    'With a free prior mean the criterion falls as λ grows, so λ is the largest tried and the model is the least-squares fit.';
  return [{ code: 'ridge-on-edge', severity: 'info', message }];
}

export function modelReport(
  { kind, ridge: { search, fit } }: Model,
  { criterion, choices }: Selection,
  ridgeShare: number,
): Omit<ModelReport, 'retraining' | 'baseline' | 'profile'> {
  const shares = [
    { name: 'ridge', share: ridgeShare },
    { name: 'trees', share: 1 - ridgeShare },
  ] as const;
  return {
    status: 'ok',
    kind,
    members: shares.filter(({ name }) => kind === 'blend' || kind === name),
    basis: fit.basis.name,
    description: fit.basis.description,
    terms: termCount(fit.basis),
    ridge: fit.ridge,
    flattening: fit.flattening,
    criterion,
    ridges: search.ridges,
    choices,
    candidates: search.candidates.map((one) => ({
      basis: one.basis.name,
      description: one.basis.description,
      score: one.score,
      chosen: one === search.chosen,
    })),
  };
}
