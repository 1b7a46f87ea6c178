// The core contains some of its own faults, as findings. A test must not pass over one.
import { runAnalysis as runContained } from '../../src/core/service/analyze';

export function expectNoFailedStage(findings) {
  const failed = findings.find(({ code }) => code === 'stage-failed');
  if (failed) throw new Error(failed.message);
}

/** `context.mayFail` is for the tests of that containment. */
export async function runAnalysis(sources, options, context = {}) {
  const analysis = await runContained(sources, options, context);
  if (!context.mayFail) expectNoFailedStage(analysis.report.findings);
  return analysis;
}
