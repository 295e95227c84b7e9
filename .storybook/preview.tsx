import type { Preview } from '@storybook/react-vite';
import { configure } from 'storybook/test';
import '../packages/react/src/styles.css';
import './preview.css';

// Long enough for code that loads on demand, on a busy machine.
configure({ asyncUtilTimeout: 30_000 });

const preview: Preview = {
  tags: ['autodocs'],
  globalTypes: {
    theme: {
      description: 'Light or dark',
      toolbar: { icon: 'mirror', items: ['light', 'dark'], dynamicTitle: true },
    },
    direction: {
      description: 'Direction of writing',
      toolbar: { icon: 'transfer', items: ['ltr', 'rtl'], dynamicTitle: true },
    },
  },
  initialGlobals: { theme: 'light', direction: 'ltr' },
  parameters: {
    layout: 'fullscreen',
    a11y: { test: 'error' },
    backgrounds: { disable: true },
    controls: { expanded: true },
  },
  decorators: [
    (Story, { globals, parameters, viewMode }) => (
      <div
        className="story"
        data-cs-theme={globals.theme}
        data-wide={parameters.wide}
        data-view={viewMode}
        dir={globals.direction}
      >
        <div>
          <Story />
        </div>
      </div>
    ),
  ],
};

export default preview;
