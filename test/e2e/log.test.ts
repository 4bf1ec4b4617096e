import { describeLog } from '../suites/log.js';

describeLog(() => []);
