/* What tinypool loads in each worker thread. The build makes it one bundle. */
export { runBatch, runValidation } from './tasks.js';
