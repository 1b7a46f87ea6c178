// Writes the JSON Schemas in media/: those of saved options from their own schemas, and report.json's from its type.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { reportSchema } from './report-schema.mjs';
import { root } from './run.mjs';

const { outputFiles } = await build({
  entryPoints: [join(root, 'src/node/analysis-schema.ts')],
  bundle: true,
  platform: 'node',
  format: 'esm',
  write: false,
});
const { analysisSchema, monitorSchema } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);
const schemas = { analysis: analysisSchema(), monitor: monitorSchema(), report: reportSchema() };
for (const [name, schema] of Object.entries(schemas))
  writeFileSync(join(root, `media/${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
