// The HTML files, with the script and styles that the build put beside this bundle.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { MonitorReport } from '../core/monitor/report';
import type { Report } from '../core/report/report';
import { type Assets, renderHtmlMonitor, renderHtmlReport } from '../export/html';

async function readAssets(): Promise<Assets> {
  const read = (extension: string): Promise<string> =>
    readFile(join(__dirname, `report.${extension}`), 'utf8');
  const [script, style] = await Promise.all([read('js'), read('css')]).catch((cause: unknown) => {
    throw new Error('The installation lacks the script or styles of the HTML report.', { cause });
  });
  return { script, style };
}

export const htmlOfReport = async (report: Report): Promise<string> =>
  renderHtmlReport(report, await readAssets());

export const htmlOfMonitor = async (report: MonitorReport): Promise<string> =>
  renderHtmlMonitor(report, await readAssets());
