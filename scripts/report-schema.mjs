// The JSON Schema of report.json, from the Report type and its comments.
import { join } from 'node:path';
import * as generator from 'ts-json-schema-generator';
import { root } from './run.mjs';

const { EnumType, NumberType, ObjectProperty, ObjectType, StringType } = generator;

function resolved(checker, type, id) {
  const members = type.isUnion() ? type.types : [type];
  if (members.every((member) => member.isLiteral()))
    return new EnumType(
      id,
      members.map(({ value }) => value),
    );
  const primitive = { string: StringType, number: NumberType }[checker.typeToString(type)];
  if (primitive) return new primitive();
  const properties = type.getProperties().map((property) => {
    const own = checker.getTypeOfSymbol(property);
    const defined = own.getNonNullableType();
    return new ObjectProperty(
      property.name,
      resolved(checker, defined, `${id}.${property.name}`),
      defined === own,
    );
  });
  return new ObjectType(id, [], properties, true);
}

/**
 * The generator cannot follow the types that Valibot infers for the options, so the compiler resolves them.
 * A change of options is any object here, since analysis.schema.json describes those.
 */
const optionsParser = (checker) => ({
  supportsNode: (node) =>
    node.pos >= 0 &&
    /^(\(typeof \w+\)\[number\]|Options\['\w+'\]|(\w+<)?(OptionsInput|FormatOverrides)>?)$/.test(
      node.getText(),
    ),
  createType: (node) =>
    node.getText().includes('OptionsInput')
      ? new ObjectType('options', [], [], true)
      : resolved(checker, checker.getTypeFromTypeNode(node), node.getText()),
});

/** A later release may add codes and options. */
const openListParser = {
  supportsNode: (node) => node.pos >= 0 && /^(FindingCode|OptionName)$/.test(node.getText()),
  createType: () => new StringType(),
};

export function reportSchema() {
  const config = {
    ...generator.DEFAULT_CONFIG,
    path: join(root, 'src/core/report/report.ts'),
    tsconfig: join(root, 'tsconfig.json'),
    skipTypeCheck: true,
    topRef: false,
    // A later release may add fields, and its reports must still pass.
    additionalProperties: true,
  };
  const program = generator.createProgram(config);
  const parser = generator.createParser(program, config, (chain) =>
    chain.addNodeParser(optionsParser(program.getTypeChecker())).addNodeParser(openListParser),
  );
  const schema = new generator.SchemaGenerator(
    program,
    parser,
    generator.createFormatter(config),
    config,
  ).createSchema('Report');
  return { title: 'A covshift report', ...schema };
}
