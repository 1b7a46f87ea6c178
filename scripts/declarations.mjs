// The library's types, in dist/types. They import no package, since an installed covshift brings none.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { readJson, root } from './run.mjs';

// Through `import`, Node would first scan all of TypeScript for its exports.
const ts = createRequire(import.meta.url)('typescript');

const source = join(root, 'src');
const output = join(root, 'dist/types');
const entry = join(source, 'node/index.ts');
/** The modules of options, and the JSON Schemas that describe them. */
const OPTION_SCHEMAS = new Map([
  [join(source, 'core/options.ts'), 'media/analysis.schema.json'],
  [join(source, 'core/monitor/options.ts'), 'media/monitor.schema.json'],
]);

export function writeDeclarations() {
  const { options } = ts.convertCompilerOptionsFromJson(readJson('tsconfig.json').compilerOptions, root);
  const program = ts.createProgram([entry], {
    ...options,
    lib: ['lib.es2023.d.ts'],
    types: [],
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
  });
  rmSync(output, { recursive: true, force: true });
  const reached = new Set([entry]);
  for (const path of reached) {
    const file = program.getSourceFile(path);
    const schema = OPTION_SCHEMAS.get(path);
    const text = schema ? spellOutTypes(program, file, schema) : declarationOf(program, file);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (!fileName.startsWith('.'))
        throw new Error(`The library's types must not need ${fileName}: ${path}`);
      reached.add(join(dirname(path), `${fileName}.ts`));
    }
    const destination = join(output, relative(source, path)).replace(/\.ts$/, '.d.ts');
    mkdirSync(dirname(destination), { recursive: true });
    writeFileSync(destination, text);
  }
}

function declarationOf(program, file) {
  let declaration;
  program.emit(file, (_, text) => (declaration = text));
  return declaration;
}

/** The options' types are inferred by valibot; this writes each out in full, with the schema's descriptions. */
function spellOutTypes(program, file, schema) {
  const checker = program.getTypeChecker();
  const { properties } = readJson(schema);
  const spell = (type) =>
    checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias);
  const field = (property) => {
    const description = properties[property.name]?.description;
    const optional = property.flags & ts.SymbolFlags.Optional ? '?' : '';
    const comment = description ? `  /** ${description} */\n` : '';
    return `${comment}  ${property.name}${optional}: ${spell(checker.getTypeOfSymbol(property))};\n`;
  };
  const alias = ({ name }) => {
    const type = checker.getTypeAtLocation(name);
    const body =
      type.flags & ts.TypeFlags.Object ? `{\n${type.getProperties().map(field).join('')}}` : spell(type);
    return `export type ${name.text} = ${body};\n`;
  };
  return file.statements.filter(ts.isTypeAliasDeclaration).map(alias).join('');
}
