import { workerData as parentId } from 'node:worker_threads';

const maxMemoryBytes = 2 ** 30;

// A thread of its own, because the main one may be stuck in a job that would outlive a killed runtime.
setInterval(() => {
  if (process.ppid !== parentId || process.memoryUsage.rss() > maxMemoryBytes) {
    process.kill(process.pid, 'SIGKILL');
  }
}, 100);
