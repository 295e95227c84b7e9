export { type ServedPage, type ServePageOptions, servePage } from './serve-page.ts';
export { type Demo, type DemoOptions, startDemo } from './start-demo.ts';
