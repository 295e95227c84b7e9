import { serve } from '../../subprocess/serve.ts';
import { duckDuckGoResults } from './duckduckgo-page.ts';

serve('unreadable-page', duckDuckGoResults);
