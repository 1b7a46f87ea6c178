// Bytes to text: jschardet names the encoding, and iconv-lite decodes it.
import { hint } from '../../findings';
import { InputError } from '../../runtime/errors';
import { quoteCell } from '../wording';
import { countLineBreaks } from './records';

export const UTF8 = 'utf-8';
/** A table has too little prose to tell the older encodings apart: "£5" passes for Thai, and "12°C" for Big5. */
const CANDIDATES = ['ascii', UTF8, 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252'];
/** More than the detector judges, so that it knows when a file goes on. */
export const DETECTED_BYTES = 1 << 18;

/** Text that shows no sign of an encoding is UTF-8. */
export async function detectEncoding(bytes: Uint8Array): Promise<string> {
  const { chardet } = await import('./charsets');
  const { encoding } = chardet.detect(bytes, { includeEncodings: CANDIDATES });
  return encoding === null || encoding === 'ascii' ? UTF8 : encoding.toLowerCase();
}

/** The decoder keeps a character that the end of `bytes` cuts for its next call, and drops a byte order mark. */
export async function decoderFor(encoding: string): Promise<{ write(bytes: Uint8Array): string }> {
  const { iconv } = await import('./charsets');
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw new InputError(
    `There is no encoding ${quoteCell(encoding)}; names look like utf-8, windows-1250 or shift_jis.`,
  );
}

const [lenient, strict] = [false, true].map((fatal) => new TextDecoder(UTF8, { fatal, ignoreBOM: true }));

export const fromUtf8 = (bytes: Uint8Array): string => lenient.decode(bytes);

/** The kernel takes its bytes for UTF-8 unseen. `line` is that of the first. */
export function checkUtf8(file: string, bytes: Uint8Array, line: number): void {
  try {
    strict.decode(bytes);
  } catch {
    line += countLineBreaks(fromUtf8(bytes).split('\uFFFD', 1)[0]);
    const message = `Line ${line} of ${file} is not UTF-8; set the file's encoding, which may be Windows-1252.`;
    throw new InputError(message, { file, line, hints: [hint('encoding', 'windows-1252')] });
  }
}
