import { serve } from '../subprocess/serve.ts';
import { checkedContent, type Source } from './compile.ts';
import { framePage } from './frame-page.ts';

const tasks = { check: checkedContent, page: framePage };

export type CompilerJob = Source & { task: keyof typeof tasks };

serve('compile-error', async (job: CompilerJob) => tasks[job.task](job));
