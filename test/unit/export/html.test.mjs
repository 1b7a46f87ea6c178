import { createHash } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { renderHtmlMonitor, renderHtmlReport } from '../../../src/export/html';

const HOSTILE = '</script><!--<script><img src=x onerror=alert(1)>$&';
const report = {
  verdict: { headline: HOSTILE, sentences: [HOSTILE] },
  data: { train: { file: HOSTILE }, test: { file: 'test.csv' } },
};
const assets = { script: `found = ${JSON.stringify(HOSTILE)};\r\n`, style: 'p { margin: 0 }\r\n' };
const html = renderHtmlReport(report, assets);
const contentOf = (opening, closing) => html.split(opening)[1].split(closing)[0];

describe('the HTML report', () => {
  it('holds the report unchanged', () => {
    expect(JSON.parse(contentOf('id="report">', '</script'))).toEqual(report);
  });

  it('lets no text open or close an element', () => {
    expect(html).not.toContain('<!--');
    expect(html.split('<script>')[0]).not.toContain('<img');
    expect(html.match(/<\/?script/g)).toHaveLength(4);
  });

  it('keeps the meaning of the script that it escapes', () => {
    const context = {};
    runInNewContext(contentOf('<script>', '</script'), context);
    expect(context.found).toBe(HOSTILE);
  });

  it('allows only its own script and style, as a browser reads them', () => {
    const hash = (text) => createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('base64');
    const policy = contentOf('Content-Security-Policy" content="', '"').split('; ');
    expect(policy).toContain("default-src 'none'");
    expect(policy).toContain(`script-src 'sha256-${hash(contentOf('<script>', '</script'))}'`);
    expect(policy).toContain(
      `style-src 'sha256-${hash(contentOf('<style>', '</style'))}' 'sha256-${hash('')}'`,
    );
  });
});

describe('the HTML monitor', () => {
  const monitor = {
    verdict: report.verdict,
    batches: [{ name: HOSTILE, file: '/home/someone/1.csv', rows: 5 }],
  };
  const page = renderHtmlMonitor(monitor, assets);

  it('holds the report, less the paths of its files', () => {
    const packed = Buffer.from(page.split('id="report">')[1].split('</script')[0], 'base64');
    expect(JSON.parse(gunzipSync(packed))).toEqual({
      ...monitor,
      batches: [{ name: HOSTILE, file: null, rows: 5 }],
    });
  });

  it('lets no text open or close an element', () => {
    expect(page.split('<script>')[0]).not.toContain('<img');
    expect(page.match(/<\/?script/g)).toHaveLength(4);
  });
});
