import { describeSearchRoutes } from '../suites/search-routes.js';

describeSearchRoutes([]);
