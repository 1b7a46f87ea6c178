// The stages up to the weights and the shift report, on simulated rows.
import { Run } from '../../src/core/service/run';
import { assess, compare } from '../../src/core/service/assess';
import { loadDataset } from '../../src/core/table/load';
import { expectNoFailedStage } from './analyze.mjs';
import { simulate } from './simulate.mjs';
import { optionsOf } from './tables.mjs';

/** `draw`, `rows` and `seed` are as for `simulate`; `context` goes to the run, and the rest are options. */
export async function weigh(draw, { rows, seed, context = {}, ...options } = {}) {
  const simulated = simulate(draw, { rows, seed });
  const run = new Run(optionsOf({ test: 'test.csv', target: 'y', ...options }), context);
  const dataset = await loadDataset(simulated.sources, run.options, run);
  const weighted = await assess(run, await compare(run, dataset));
  // A test gives its own executor to make a stage fail.
  if (!context.executor) expectNoFailedStage(run.findings);
  return { ...simulated, ...weighted, weights: weighted.weightsReport, weighted, findings: run.findings };
}
