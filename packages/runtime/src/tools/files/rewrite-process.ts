import { serve } from '../../subprocess/serve.ts';
import { rewrite } from './rewrite.ts';

serve('change-failed', rewrite);
