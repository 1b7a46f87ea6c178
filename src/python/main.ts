// What the Python client runs: it answers one call at a time on standard input, until that ends.
import { InputError, messageOf } from '../core/runtime/errors';
import { inPythonTerms } from './arguments';
import { type Reply, Session } from './session';
import { readMessages, writeMessage } from './wire';

function send({ result, tables = {} }: Reply): void {
  const heads = Object.entries(tables).map(([table, columns]): [string, object[]] => [
    table,
    columns.map(({ name, type, levels }) => ({ name, type, levels })),
  ]);
  const blobs = Object.values(tables)
    .flat()
    .map(({ values }) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  writeMessage(process.stdout, { result, tables: Object.fromEntries(heads) }, blobs);
}

function fail(error: unknown): void {
  const fault = (error instanceof Error && error.stack) || messageOf(error);
  writeMessage(process.stdout, error instanceof InputError ? { refusal: inPythonTerms(error) } : { fault });
}

async function serve(): Promise<void> {
  const threads = (JSON.parse(process.argv[2]) as number | null) ?? undefined;
  const session = new Session(threads, (progress) => writeMessage(process.stdout, { progress }));
  for await (const message of readMessages(process.stdin)) await session.answer(message).then(send, fail);
}

// The client has been killed. A run finds that out with its next message of progress.
process.stdout.on('error', () => process.exit(1));

void serve()
  .catch(fail)
  .finally(() => process.stdout.write('', () => process.exit()));
