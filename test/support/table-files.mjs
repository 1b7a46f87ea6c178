// Small writers of the binary formats, so that tests make their own input. `columns` maps names to lists of cells.
import { zipSync } from 'fflate';

const varint = (n) => (n < 128 ? [n] : [128 | (n & 127), ...varint(n >>> 7)]);
// Thrift's compact protocol: a value is its type and its bytes, and a struct is keyed by field number.
const int = (n, type = 5) => [type, varint(2 * n)];
const long = (n) => int(n, 6);
const string = (text) => [8, [...varint(Buffer.byteLength(text)), ...Buffer.from(text)]];
const list = (items) => [
  9,
  [0xf0 | items[0][0], ...varint(items.length), ...items.flatMap(([, bytes]) => bytes)],
];
const struct = (fields) => [
  12,
  [...Object.entries(fields).flatMap(([id, [type, bytes]]) => [type, ...varint(2 * id), ...bytes]), 0],
];
const bytesOf = (array) => Buffer.from(array.buffer);

function plainColumn(cells) {
  if (cells instanceof Float32Array) return { type: 4, bytes: bytesOf(cells.slice()) };
  if (typeof cells[0] === 'number') return { type: 5, bytes: bytesOf(Float64Array.from(cells)) };
  if (typeof cells[0] === 'bigint') return { type: 2, bytes: bytesOf(BigInt64Array.from(cells)) };
  if (cells[0] instanceof Date)
    return {
      type: 2,
      meaning: { 6: int(9) },
      bytes: bytesOf(BigInt64Array.from(cells, (day) => BigInt(+day))),
    };
  const pieces = cells.flatMap((text) => [
    bytesOf(Uint32Array.of(Buffer.byteLength(text))),
    Buffer.from(text),
  ]);
  return { type: 6, meaning: { 6: int(0) }, bytes: Buffer.concat(pieces) };
}

/** Required columns in the plain encoding, uncompressed. */
export function parquetOf(columns, groupRows = 50) {
  const entries = Object.entries(columns);
  const rows = entries[0][1].length;
  let body = Buffer.from('PAR1');
  const groups = [];
  for (let start = 0; start < rows; start += groupRows) {
    const count = Math.min(groupRows, rows - start);
    const chunks = entries.map(([name, cells]) => {
      const { type, bytes } = plainColumn(cells.slice(start, start + count));
      const values = struct({ 1: int(count), 2: int(0), 3: int(3), 4: int(3) });
      const [, head] = struct({ 1: int(0), 2: int(bytes.length), 3: int(bytes.length), 5: values });
      const [offset, size] = [long(body.length), long(head.length + bytes.length)];
      body = Buffer.concat([body, Buffer.from(head), bytes]);
      const about = { 1: int(type), 2: list([int(0)]), 3: list([string(name)]), 4: int(0), 5: long(count) };
      return struct({ 2: offset, 3: struct({ ...about, 6: size, 7: size, 9: offset }) });
    });
    groups.push(struct({ 1: list(chunks), 2: long(0), 3: long(count) }));
  }
  const fields = entries.map(([name, cells]) => {
    const { type, meaning } = plainColumn(cells);
    return struct({ 1: int(type), 3: int(0), 4: string(name), ...meaning });
  });
  const schema = list([struct({ 4: string('root'), 5: int(fields.length) }), ...fields]);
  const [, footer] = struct({ 1: int(1), 2: schema, 3: long(rows), 4: list(groups) });
  return Buffer.concat([
    body,
    Buffer.from(footer),
    bytesOf(Uint32Array.of(footer.length)),
    Buffer.from('PAR1'),
  ]);
}

function cellXml(cell, at) {
  if (cell instanceof Date) return `<c r="${at}" s="1"><v>${cell / 86_400_000 + 25_569}</v></c>`;
  if (typeof cell === 'number') return `<c r="${at}"><v>${cell}</v></c>`;
  return `<c r="${at}" t="inlineStr"><is><t>${cell}</t></is></c>`;
}

/** `sheets` maps names to lists of rows. `after` is XML that follows each sheet's cells. */
export function workbookOf(sheets, after = '') {
  const each = (xml) => Object.keys(sheets).map(xml).join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const part = (name, kind) =>
    `<Override PartName="/xl/${name}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
  const files = {
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${part('workbook', 'sheet.main')}${part('styles', 'styles')}</Types>`,
    'xl/workbook.xml': `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${type}"><sheets>${each((name, k) => `<sheet name="${name}" sheetId="${k + 1}" r:id="s${k}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, k) => `<Relationship Id="s${k}" Type="${type}/worksheet" Target="s${k}.xml"/>`)}<Relationship Id="t" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
  };
  Object.values(sheets).forEach((rows, k) => {
    const cells = (row, i) =>
      row.map((cell, j) => cellXml(cell, `${String.fromCharCode(65 + j)}${i + 1}`)).join('');
    const xml = rows.map((row, i) => `<row r="${i + 1}">${cells(row, i)}</row>`).join('');
    files[`xl/s${k}.xml`] = `<worksheet><sheetData>${xml}</sheetData>${after}</worksheet>`;
  });
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, Buffer.from(xml)]))),
  );
}
