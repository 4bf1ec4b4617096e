import { describeHistoryModel } from '../suites/history-model.js';

describeHistoryModel(() => [], 1);
