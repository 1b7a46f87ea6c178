// The stages up to the weights and the shift report, on simulated rows.
import { Run } from '../../src/core/service/run';
import { columnStage, shiftStages, weightStage } from '../../src/core/service/shift-stages';
import { loadDataset } from '../../src/core/table/load';
import { simulate } from './simulate.mjs';
import { optionsOf } from './tables.mjs';

/** `draw`, `rows` and `seed` are as for `simulate`; `context` goes to the run, and the rest are options. */
export async function weigh(draw, { rows, seed, context = {}, ...options } = {}) {
  const simulated = simulate(draw, { rows, seed });
  const run = new Run(optionsOf({ test: 'test.csv', target: 'y', ...options }), context);
  const dataset = await loadDataset(simulated.sources, run.options, run);
  const columns = await columnStage(run, dataset);
  const weighted = await weightStage(run, dataset);
  const shift = await shiftStages(run, weighted, columns);
  return { ...simulated, ...shift, columns, weighted, findings: run.findings };
}
