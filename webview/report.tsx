// report.html and monitor.html: a panel's page, drawn from the report that src/export/html.ts puts beside it.
import type { MonitorReport } from '../src/core/monitor/report';
import type { Report } from '../src/core/report/report';
import type { View } from './frame/context';
import { Layout } from './frame/layout';
import { MonitorPage } from './monitor/page';
import { showStandalone } from './frame/standalone';

function showAnalysis(report: Report): void {
  const view: View = {
    runId: 0,
    status: 'done',
    report,
    fileNames: { train: report.data.train.file, test: report.data.test.file },
    distinction: null,
    outOfDate: false,
    failure: null,
    setAsideLabels: [],
    stale: [],
  };
  showStandalone((frame) => <Layout page={{ ...frame, view: { ...view, ...frame.view }, host: null }} />);
}

async function showMonitor(base64: string): Promise<void> {
  const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')));
  const report = (await unpacked.json()) as MonitorReport;
  showStandalone((frame) => <MonitorPage frame={frame} report={report} host={null} />);
}

const { type, text } = document.getElementById('report') as HTMLScriptElement;
if (type === 'application/json') showAnalysis(JSON.parse(text) as Report);
else void showMonitor(text);
