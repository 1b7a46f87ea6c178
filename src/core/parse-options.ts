import * as v from 'valibot';
import { hint, type OptionName } from './findings';
import { type Options, optionsSchema } from './options';
import { InputError } from './runtime/errors';

/** `needed` is what the options cannot do without. */
export function parseWith<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  needed: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = v.getDotPath(issue);
  if (name === null) throw new InputError(`The options must be an object that names ${needed}.`);
  if (issue.expected === 'never') throw new InputError(`There is no option "${name}".`);
  if (issue.received === 'undefined') throw new InputError(`The option "${name}" is required.`);
  const rule = issue.message.startsWith('must') ? issue.message : `must be ${issue.expected ?? 'finite'}`;
  const [option, setting = option] = name.split('.') as OptionName[];
  const hints = [hint(option.endsWith('Format') ? setting : option)];
  throw new InputError(`The option "${name}" ${rule}, not ${issue.received}.`, { hints });
}

export const parseOptions = (input: unknown): Options => parseWith(optionsSchema, input, 'a training file');
