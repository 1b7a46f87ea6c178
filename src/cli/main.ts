import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { asFlag } from './flags';
import { withHints } from '../node/hints';
import { InputError, messageOf } from '../core/runtime/errors';
import { addAnalyzeCommand } from './analyze';
import { EXIT } from './exit-status';
import { addLabCommand } from './lab';
import { addMonitorCommand } from './monitor';
import { addPredictCommand } from './predict';
import { superviseIfLarge } from './supervise';
import { inertLines, printNote, printOut } from './terminal';

function createProgram(): Command {
  const program = new Command('covshift')
    .description(description)
    .version(version)
    .exitOverride()
    .hook('preAction', (_, command) => superviseIfLarge(command.args))
    .configureOutput({
      writeOut: (text) => void printOut(text),
      outputError: (text, write) => write(inertLines(text)),
    });
  addAnalyzeCommand(program);
  addMonitorCommand(program);
  addPredictCommand(program);
  addLabCommand(program);
  return program;
}

/** Says what went wrong in one sentence, and gives the exit status. */
function explain(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof InputError) {
    const { file, line } = error.place;
    const place = file && !error.message.includes(file) ? `${file}${line ? `:${line}` : ''}: ` : '';
    printNote(`error: ${place}${withHints(error.message, error.hints, asFlag)}`);
    return EXIT.badInput;
  }
  printNote(`covshift failed through a fault of its own: ${messageOf(error)}`);
  if (process.env.COVSHIFT_DEBUG) console.error(error);
  else printNote('Set COVSHIFT_DEBUG=1 to see where.');
  return EXIT.fault;
}

// With nobody to read standard error, there is nobody to tell; the report and the exit status still count.
process.stderr.on('error', () => undefined);

// Left alone, Node ends a crash with 1 and a run that stalls with 0; a pipeline would read either as a result.
let finished = false;
process.on('uncaughtException', (error) => process.exit(explain(error)));
process.once('beforeExit', () => {
  if (!finished) process.exitCode = explain(new Error('The run stopped before it was complete.'));
});

void createProgram()
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = explain(error)))
  .finally(() => (finished = true));
