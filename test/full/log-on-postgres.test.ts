import { afterAll, beforeAll, describe } from '@jest/globals';
import { describeHistoryModel } from '../suites/history-model.js';
import { describeLog } from '../suites/log.js';
import { createDatabase } from '../support/postgres.js';

const databases = [];
const on = (index) => () => ['--database-url', databases[index].url];
beforeAll(async () => databases.push(await createDatabase(), await createDatabase()));
afterAll(() => Promise.all(databases.map((database) => database.drop())));

describeLog(on(0));
describe('history', () => describeHistoryModel(on(1), 20));
