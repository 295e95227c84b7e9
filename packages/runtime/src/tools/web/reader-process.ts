import { serve } from '../../subprocess/serve.ts';
import { pageText } from './page-text.ts';

serve('unreadable-page', pageText);
