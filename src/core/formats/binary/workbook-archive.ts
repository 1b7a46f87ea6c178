// Makes a workbook's archive safe for the library, which inflates without bound and makes a cell for each that a link covers.
import { checkExpansion, LIMITS } from '../limits';
import { notATable } from '../signatures';
import { readBytes, type ByteSource } from '../source';
import { unzipSync, zipSync } from './libraries';

const REMEDY = 'save the sheet as CSV or Parquet';
const [CELLS_END, LINK] = ['sheetData', 'hyperlink '].map((text) => new TextEncoder().encode(text));
const UNKNOWN_LETTER = 'x'.charCodeAt(0);

/** Links come after the cells. Under another name they are passed over. */
function dropLinks(xml: Uint8Array): void {
  const isAt = (word: Uint8Array, at: number): boolean =>
    xml[at] === word[0] && word.every((byte, i) => xml[at + i] === byte);
  const links: number[] = [];
  let at = xml.length;
  while (--at >= 0 && !isAt(CELLS_END, at)) if (isAt(LINK, at)) links.push(at);
  for (const link of at < 0 ? [] : links) xml[link] = UNKNOWN_LETTER;
}

/** The same archive with nothing compressed. */
export async function inflatedWorkbook(source: ByteSource): Promise<Uint8Array> {
  const { name: file } = source;
  checkExpansion(file, source.size, LIMITS.workbookBytes, REMEDY);
  const bytes = await readBytes(source, 0, source.size);
  let [expanded, isWorkbook] = [0, false];
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      expanded += originalSize;
      isWorkbook ||= name.endsWith('workbook.xml');
      return false;
    },
  });
  if (!isWorkbook) throw notATable(file, 'a zip archive with no .xlsx workbook in it');
  checkExpansion(file, expanded, LIMITS.workbookBytes, REMEDY);
  const entries = unzipSync(bytes);
  for (const [name, xml] of Object.entries(entries)) if (!/sharedStrings/i.test(name)) dropLinks(xml);
  return zipSync(entries, { level: 0 });
}
