import { type Command, InvalidArgumentError } from 'commander';
import { inlineExecutor } from '../core/runtime/executor';
import { classesExperiment } from '../lab/classes';
import { nonRegularExperiment } from '../lab/non-regular';
import { loadScaledTable } from '../lab/scaled-table';
import { parseSettings, TRUTHS } from '../lab/settings';
import { sincExperiment } from '../lab/sinc';
import { slopeExperiment } from '../lab/slope';
import { toyExperiment } from '../lab/toy';
import { transductiveExperiment } from '../lab/transductive';
import type { PerSide } from '../core/sides';
import type { Normal } from '../core/shift/weights/gaussian-ratio';
import { openSource } from '../node/open-source';
import { printWarnings } from './findings-text';
import { addFormatFlags, type Flags, optionsFromFlags } from './flags';
import { print } from './lab-print';
import { choiceValue, listValue, numberValue, typeValue } from './values';

function normalValue(text: string): Normal {
  const parts = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  if (parts.length !== 2 || !parts.every(Number.isFinite)) {
    throw new InvalidArgumentError('It must be a mean and an sd, such as 1,0.5.');
  }
  return { mean: parts[0], sd: parts[1] };
}

const withJson = (command: Command): Command => command.option('--json', 'print the result as JSON');

function simulated(command: Command, { trials, seed }: { trials: number; seed: number }): Command {
  command.option('--trials <n>', 'how many samples to average over', numberValue, trials);
  return withJson(command.option('--seed <n>', 'of the random numbers', numberValue, seed));
}

function withSpreads(command: Command, { trainSd, testSd }: { trainSd: number; testSd: number }): Command {
  return command
    .option('--train-sd <s>', 'of the training inputs, whose mean is 0', numberValue, trainSd)
    .option('--test-sd <s>', 'of the test inputs, whose mean is 0', numberValue, testSd);
}

function addSinc(lab: Command): void {
  const paper = parseSettings('sinc');
  const command = lab
    .command('sinc')
    .description('a line learns sinc(x): errors, their bound, Table 1, and SC against IWSC')
    .option(
      '--train <mean,sd>',
      `training inputs (default: ${paper.trainMean},${paper.trainSd})`,
      normalValue,
    )
    .option('--test <mean,sd>', `test inputs (default: ${paper.testMean},${paper.testSd})`, normalValue)
    .option('--noise-sd <s>', 'of the training targets', numberValue, paper.noiseSd)
    .option('--truth <shape>', 'sinc, or line for a model with no bias', choiceValue(TRUTHS), paper.truth)
    .option('--test-offset <d>', 'added to the test targets', numberValue, paper.testOffset)
    .option('--test-noise-ratio <r>', 'test noise sd over --noise-sd', numberValue, paper.testNoiseRatio)
    .option('--rows <n>', 'training rows for SC and IWSC', numberValue, paper.rows)
    .option('--prior-precision <k>', 'κ for SC and IWSC', numberValue, paper.priorPrecision);
  simulated(command, paper).action(({ train, test, ...flags }: Flags & Partial<PerSide<Normal>>) => {
    const inputs = { trainMean: train?.mean, trainSd: train?.sd, testMean: test?.mean, testSd: test?.sd };
    return print(
      sincExperiment(parseSettings('sinc', { ...flags, ...inputs })),
      (texts) => texts.sincText,
      flags,
    );
  });
}

function addClasses(lab: Command): void {
  const defaults = parseSettings('classes');
  const command = lab
    .command('classes')
    .description('two classes whose inputs, priors or boundary move: errors and their bound')
    .option('--test <mean,sd>', 'test inputs; the training ones are 0,1 (default: 0,1)', normalValue)
    .option('--prior-odds <k>', "multiplies class B's odds in the test rows", numberValue, defaults.priorOdds)
    .option(
      '--offset <d>',
      `how far the test boundary moves (default: ${defaults.offset} if nothing else does)`,
      numberValue,
    )
    .option('--turn <degrees>', 'how far the test boundary turns', numberValue, defaults.turn)
    .option('--slope <b>', 'of the true log odds across the boundary', numberValue, defaults.slope)
    .option('--bend <h>', 'a wave in the true boundary, which the model lacks', numberValue, defaults.bend);
  simulated(command, defaults).action(
    ({ test, ...flags }: Flags & { test?: Normal; priorOdds: number; turn: number }) => {
      const othersMove =
        test !== undefined || flags.priorOdds !== defaults.priorOdds || flags.turn !== defaults.turn;
      const given = { ...(othersMove && { offset: 0 }), ...flags, testMean: test?.mean, testSd: test?.sd };
      const settings = parseSettings('classes', given);
      return print(classesExperiment(settings), (texts) => texts.classesText, flags);
    },
  );
}

function addSlopes(lab: Command): void {
  const slope = lab
    .command('slope')
    .alias('example1')
    .description('Example 1: a shift changes the speed of learning');
  simulated(withSpreads(slope, parseSettings('slope')), parseSettings('slope')).action((flags: Flags) =>
    print(slopeExperiment(parseSettings('slope', flags)), (texts) => texts.slopeText, flags),
  );
  const product = lab
    .command('non-regular')
    .description('the errors of y = a·b·x, which is not a regular model');
  withJson(withSpreads(product, parseSettings('non-regular'))).action((flags: Flags) =>
    print(nonRegularExperiment(parseSettings('non-regular', flags)), (texts) => texts.nonRegularText, flags),
  );
}

function addToy(lab: Command): void {
  const defaults = parseSettings('toy');
  const command = lab
    .command('toy')
    .alias('jtest')
    .description('Ĵ_test against the true error at given test points')
    .option('--rows <n>', 'training rows', numberValue, defaults.rows)
    .option('--noise-sd <s>', 'of the targets', numberValue, defaults.noiseSd)
    .option('--misfit <d>', "the truth's distance from the model", numberValue, defaults.misfit);
  simulated(command, defaults).action((flags: Flags) =>
    print(toyExperiment(parseSettings('toy', flags)), (texts) => texts.toyText, flags),
  );
}

function addTransductive(lab: Command): void {
  const command = lab
    .command('transductive')
    .description('Ĵ_test, LOO and SC each choose λ on samples of your table')
    .argument('<file>', 'a table; - reads standard input')
    .requiredOption('--target <name>', 'the numeric column to predict')
    .option('--ignore <a,b>', 'leave these columns out', listValue)
    .option('--include <a,b>', 'keep columns that would be left out', listValue)
    .option('--type <name=type>', 'read a column as a number, category, date or text', typeValue);
  simulated(command, parseSettings('transductive')).action(async (path: string, flags: Flags) => {
    const settings = parseSettings('transductive', flags);
    const { trainFormat, types, include } = optionsFromFlags({ ...flags, train: path });
    const table = await loadScaledTable(await openSource(path), settings, inlineExecutor, {
      trainFormat,
      types,
      include,
    });
    printWarnings(table.about.warnings);
    await print(transductiveExperiment(table, settings), (texts) => texts.transductiveText, flags);
  });
  addFormatFlags(command, 'File format:');
}

export function addLabCommand(program: Command): void {
  const lab = program
    .command('lab')
    .description('run the experiments of Yamazaki et al. (2007) and Sugiyama (2004)');
  for (const add of [addSinc, addClasses, addSlopes, addToy, addTransductive]) add(lab);
}
