import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import type { MonitorReport } from '../core/monitor/report';
import type { Report } from '../core/report/report';

function escapeText(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A browser hashes an element's text after it has turned each line ending into a line feed. */
function inlined(text: string): { text: string; hash: string } {
  const normalized = text.replace(/\r\n?/g, '\n');
  return { text: normalized, hash: `'sha256-${createHash('sha256').update(normalized).digest('base64')}'` };
}

export interface Assets {
  script: string;
  style: string;
}

interface Content {
  title: string;
  verdict: { headline: string; sentences: string[] };
  /** What the script draws from. It holds no "<". */
  data: { type: string; text: string };
}

/** One file that needs nothing else. Its policy lets only its own script and styles run, and allows no request. */
function renderPage({ title, verdict, data }: Content, assets: Assets): string {
  // These three would change where the HTML parser ends the element. In a bundle they stand only in strings.
  const script = inlined(assets.script.replace(/<(?=!--|\/?script\b)/gi, '\\x3C'));
  const style = inlined(assets.style);
  // The toolkit probes the browser with an empty style element.
  const styles = `${style.hash} ${inlined('').hash}`;
  const policy = `default-src 'none'; script-src ${script.hash}; style-src ${styles}; img-src data:; base-uri 'none'; form-action 'none'`;
  const sentences = verdict.sentences.map((text) => `<p>${escapeText(text)}</p>`).join('');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeText(title)}</title>
<link rel="icon" href="data:,">
<style>${style.text}</style>
</head>
<body>
<noscript><h1>${escapeText(verdict.headline)}</h1>${sentences}<p>The rest of this report needs JavaScript.</p></noscript>
<script type="${data.type}" id="report">${data.text}</script>
<script>${script.text}</script>
</body>
</html>
`;
}

export function renderHtmlReport(report: Report, assets: Assets): string {
  const files = [...new Set([report.data.train.file, report.data.test.file])].join(' → ');
  const data = { type: 'application/json', text: JSON.stringify(report).replaceAll('<', '\\u003c') };
  return renderPage({ title: `Covariate shift: ${files}`, verdict: report.verdict, data }, assets);
}

/** A long history is compressed. The page is for passing on, so it leaves out where the files lay. */
export function renderHtmlMonitor(report: MonitorReport, assets: Assets): string {
  const json = JSON.stringify(report, (name, value: unknown) => (name === 'file' ? null : value));
  const data = { type: 'application/gzip', text: gzipSync(json).toString('base64') };
  const title = `Covariate shift monitor: ${report.verdict.headline.replaceAll('`', '')}`;
  return renderPage({ title, verdict: report.verdict, data }, assets);
}
