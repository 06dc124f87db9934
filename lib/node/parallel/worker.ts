/* What tinypool loads in each worker thread. The build makes it one bundle. */
export { runBatch as default } from './tasks.js';
