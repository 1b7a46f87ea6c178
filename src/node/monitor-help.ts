import { MONITOR_CONDITION_FORMS } from '../core/monitor/options';

/** The options that only a monitor has, or that mean something else to it. */
export const MONITOR_HELP = {
  reference: 'the rows with known answers, against which each batch is judged',
  batches: 'files, and folders in which each table is a batch, in name order',
  testLabels: 'a file or a folder of files with labels for any rows of any batch, joined by key; repeatable',
  every: 'cut one table into batches by its dates, or by a number of rows',
  history: 'the folder that keeps what was seen and said; without it nothing is stored',
  labelDelay: 'replay: judge each batch with only the labels of batches that many before it, or more',
  tolerance: "a loss over this many times the reference's is worth an alert; 1.3 by default",
  failOn: `exit with 1 where the newest batch meets ${MONITOR_CONDITION_FORMS}; repeatable`,
};
