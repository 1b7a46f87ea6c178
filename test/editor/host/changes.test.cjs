const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');
const { testTable, trainTable } = require('../tables.cjs');
const { analyses, analyze, closeAll, eventually, pair, reaches, run, testRows } = require('./support.cjs');

const read = (uri) => fs.readFileSync(uri.fsPath, 'utf8');
const setRerun = (value) => vscode.workspace.getConfiguration('covshift').update('rerun', value);

describe('changes that no watcher reports', () => {
  afterEach(closeAll);

  it('a file behind a linked folder, and the link itself', async () => {
    const outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'covshift-outside-')));
    const [first, second] = [pair({}, outside), pair({ 'test.csv': testTable({ rows: 40 }) }, outside)];
    const link = pair()('latest');
    fs.symlinkSync(first('').fsPath, link.fsPath, 'junction');
    await analyze(vscode.Uri.joinPath(link, 'train.csv'));
    fs.writeFileSync(first('test.csv').fsPath, testTable({ rows: 50 }));
    await reaches('done', testRows(50));
    await run('covshift.exportWeights', undefined, first('test.csv'));
    await run('covshift.saveAnalysis', undefined, first('test.csv'));
    assert.equal(read(first('test.csv')), testTable({ rows: 50 }));
    fs.rmSync(link.fsPath);
    fs.symlinkSync(second('').fsPath, link.fsPath, 'junction');
    await reaches('done', testRows(40));
    fs.rmSync(outside, { recursive: true });
  });

  it('an unsaved edit marks the report under onSave, and an export reads it', async () => {
    const at = pair();
    await setRerun('onSave');
    try {
      await analyze(at('train.csv'));
      const editor = await vscode.window.showTextDocument(at('test.csv'));
      await editor.edit((edit) => edit.delete(new vscode.Range(1, 0, 21, 0)));
      testRows(120)(await reaches('done', ({ outOfDate }) => assert.ok(outOfDate)));
      await run('covshift.exportReport', undefined, at('report.json'));
      assert.equal(JSON.parse(read(at('report.json'))).data.test.rows, 100);
      assert.equal(analyses()[0].outOfDate, false);
    } finally {
      await setRerun(undefined);
    }
  });
});

describe('commands', () => {
  afterEach(closeAll);

  it('cancel the analysis that runs, though a finished one is in front', async () => {
    const [slow, quick] = [pair({ 'train.csv': trainTable({ rows: 100_000 }) }), pair()];
    await analyze(quick('train.csv'));
    await run('covshift.analyze', slow('train.csv'));
    await run('covshift.showPanel', analyses()[0].id);
    await run('covshift.cancel');
    assert.deepEqual(
      analyses().map(({ status }) => status),
      ['done', 'cancelled'],
    );
  });

  it('never pass from a closed analysis to another', async () => {
    const { id } = await analyze(pair()('train.csv'));
    await closeAll();
    await analyze(pair()('train.csv'));
    await run('covshift.applyOptions', id, { ignore: ['size'] });
    assert.deepEqual(analyses()[0].options.ignore, []);
  });
});

describe('labels', () => {
  afterEach(closeAll);
  const enteredLabels = [3, 40, 77].map((row) => ({ row, label: '52' }));
  const plain = (labels) => labels.map(({ row, label }) => ({ row, label }));
  const hasLabels =
    (labels) =>
    ({ options, report }) => {
      assert.deepEqual(plain(options.enteredLabels), labels);
      assert.equal(report.labelling?.labelledRows ?? 0, labels.length);
    };

  it('that were entered outlive the panel and a swap, are saved, and stay on their rows', async () => {
    const at = pair();
    await analyze(at('train.csv'));
    await run('covshift.applyOptions', undefined, { enteredLabels });
    await reaches('done', hasLabels(enteredLabels));
    await run('covshift.swap');
    await reaches('done', hasLabels([]));
    await closeAll();
    hasLabels(enteredLabels)(await analyze(at('train.csv')));
    await run('covshift.saveAnalysis', undefined, at('a.covshift.json'));
    assert.deepEqual(plain(JSON.parse(read(at('a.covshift.json'))).enteredLabels), enteredLabels);

    fs.writeFileSync(at('test.csv').fsPath, testTable({ seed: 5 }));
    await reaches('done', hasLabels([]));
    fs.writeFileSync(at('test.csv').fsPath, testTable());
    await reaches('done', hasLabels(enteredLabels));

    await closeAll();
    await run('covshift.forgetLabels');
    await run('covshift.openAnalysis', at('a.covshift.json'));
    await reaches('done', hasLabels(enteredLabels));
  });

  it('in a filled-in to-label.csv are followed, and never overwritten', async () => {
    const at = pair();
    const list = at('to-label.csv');
    await analyze(at('train.csv'));
    await run('covshift.exportToLabel', undefined, list);
    const [header, ...rows] = read(list).trimEnd().split('\n');
    const target = header.split(',').indexOf('price');
    const fill = (count) => {
      const filled = rows.map((row, i) => (i < count ? row.split(',').with(target, '52').join(',') : row));
      fs.writeFileSync(list.fsPath, [header, ...filled, ''].join('\n'));
    };
    const labelled =
      (count) =>
      ({ report }) =>
        assert.equal(report.labelling.labelledRows, count);
    fill(4);
    await run('covshift.applyOptions', undefined, { testLabels: list.toString() });
    await reaches('done', labelled(4));
    fill(9);
    await reaches('done', labelled(9));
    const before = read(list);
    await run('covshift.exportToLabel', undefined, list);
    assert.equal(read(list), before);

    await run('covshift.swap');
    await eventually(() => assert.equal(analyses()[0].options.testLabels, undefined));
    await run('covshift.swap');
    await reaches('done', labelled(9));
  });
});
