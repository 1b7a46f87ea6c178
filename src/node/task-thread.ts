// The entry of each thread in the pool. Loading the analysis defines every task.
import '../core/service/analyze';
import { serveTasks } from './serve-tasks';

serveTasks();
