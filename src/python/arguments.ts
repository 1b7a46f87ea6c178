// Python's keyword arguments as options, and options as those arguments in a message.
import type { Hint } from '../core/findings';
import { InputError } from '../core/runtime/errors';
import { SIDES } from '../core/sides';
import { withHints } from '../node/hints';
import { FORMAT_HELP } from '../node/option-help';

/** As much of a valibot schema as says what shape a value should have. */
interface Shape {
  type: string;
  wrapped?: Shape;
  item?: Shape;
  options?: readonly unknown[];
  entries?: Record<string, Shape>;
}

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One value stands for a list of one, a number for its text, and None for an option left out. */
function shaped(value: unknown, shape: Shape): unknown {
  if (shape.wrapped) return value === null && shape.type === 'nullable' ? null : shaped(value, shape.wrapped);
  if (value === null) return undefined;
  const { item, entries } = shape;
  if (item?.entries && isRecord(value)) {
    // {"zip": "category"} is [{ column: "zip", type: "category" }].
    const [key, other] = Object.keys(item.entries);
    return Object.entries(value).map((pair) => ({ [key]: pair[0], [other]: pair[1] }));
  }
  if (item) return [value].flat().map((each) => shaped(each, item));
  if (shape.type === 'string' && (typeof value === 'number' || typeof value === 'boolean'))
    return String(value);
  return entries && isRecord(value) ? optionsOf(value, { entries }) : value;
}

/** `separator` and its like apply to both files, and `train_separator` to one, as the flags do. */
function withFormats(given: Record<string, unknown>): Record<string, unknown> {
  const rest = new Map(Object.entries(given));
  for (const name of Object.keys(FORMAT_HELP).map(snakeCase)) {
    for (const side of SIDES) {
      const value = given[`${side}_${name}`] ?? given[name];
      const format = rest.get(`${side}_format`) as object | undefined;
      if (value !== undefined) rest.set(`${side}_format`, { ...format, [name]: value });
      rest.delete(`${side}_${name}`);
    }
    rest.delete(name);
  }
  return Object.fromEntries(rest);
}

/** Follows the schema, so that a new option needs nothing here or in the client. The schema still has to check them. */
export function optionsOf(given: Record<string, unknown>, { entries }: { entries: object }): object {
  const shapes = Object.entries(entries as Record<string, Shape>);
  const options = Object.entries('trainFormat' in entries ? withFormats(given) : given).map(
    ([argument, value]): [string, unknown] => {
      const found = shapes.find(([name]) => snakeCase(name) === argument);
      if (!found) throw new InputError(`There is no argument ${argument}=.`);
      return [found[0], shaped(value, found[1])];
    },
  );
  return Object.fromEntries(options.filter(([, value]) => value !== undefined));
}

function literal(value: unknown): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (!Array.isArray(value)) return JSON.stringify(value);
  if (!value.some(isRecord)) return `[${value.map(literal).join(', ')}]`;
  return `{${value.map((each: object) => Object.values(each).map(literal).join(': ')).join(', ')}}`;
}

export const asArgument = ({ option, value }: Hint): string =>
  `${snakeCase(option)}=${value === undefined ? '' : literal(value)}`;

export function inPythonTerms({ message, hints, place: { file, line } }: InputError): string {
  const named = /^The option "(?:\w+Format\.)?(\w+)[^"]*"/.exec(message);
  if (named) return `${snakeCase(named[1])}=${message.slice(named[0].length)}`;
  const place = file && !message.includes(file) ? `${file}${line ? `, line ${line}` : ''}: ` : '';
  return `${place}${withHints(message, hints, asArgument)}`;
}
