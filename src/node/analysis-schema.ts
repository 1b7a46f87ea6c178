import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { monitorOptionsSchema } from '../core/monitor/options';
import { optionsSchema } from '../core/options';
import { MONITOR_HELP } from './monitor-help';
import { FORMAT_HELP, OPTION_HELP } from './option-help';
import { SAVED_ANALYSIS_VERSION } from './saved-analysis';

const HELP = new Map(Object.entries({ ...OPTION_HELP, ...FORMAT_HELP }));

function savedSchema(title: string, schema: GenericSchema, help: Map<string, string>): JsonSchema {
  // Every number in JSON is finite, and a zero byte needs no warning while typing.
  const options = described(
    toJsonSchema(schema, { ignoreActions: ['finite', 'excludes'], typeMode: 'input' }),
    help,
  );
  return {
    title,
    description: "Paths are relative to this file's folder.",
    ...options,
    properties: {
      $schema: { type: 'string' },
      version: { const: SAVED_ANALYSIS_VERSION, description: "The version of this file's format." },
      ...options.properties,
    },
    required: ['version', ...(options.required ?? [])],
  };
}

/** The JSON Schemas of NAME.covshift.json and NAME.covshift-monitor.json, for completion and checks in an editor. */
export const analysisSchema = (): JsonSchema => savedSchema('A saved covshift analysis', optionsSchema, HELP);
export const monitorSchema = (): JsonSchema =>
  savedSchema(
    'A saved covshift monitor',
    monitorOptionsSchema,
    new Map([...HELP, ...Object.entries(MONITOR_HELP)]),
  );

function described(schema: JsonSchema, all: Map<string, string>, help?: string): JsonSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([name, property]): [string, JsonSchema] => [
    name,
    described(property as JsonSchema, all, all.get(name)),
  ]);
  return {
    ...(help && { description: `${help[0].toUpperCase()}${help.slice(1)}.` }),
    ...schema,
    ...(schema.properties && { properties: Object.fromEntries(properties) }),
  };
}
