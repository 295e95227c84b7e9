import type { StorybookConfig } from '@storybook/react-vite';
import { defaultClientConditions, mergeConfig } from 'vite';

const config: StorybookConfig = {
  framework: '@storybook/react-vite',
  stories: ['./*.mdx', '../packages/react/src/**/*.stories.tsx'],
  storySorts: [
    {
      order: [
        'Introduction',
        'ApprovalCard',
        ['Previews', 'Answers', 'States', 'Presets', 'Languages'],
        'ApprovalDialog',
        'Build your own flow',
        'DiffPreview',
        'ArtifactPanel',
        'AttentionPill',
        'ToolCallCard',
      ],
    },
  ],
  addons: ['@storybook/addon-docs', '@storybook/addon-a11y', '@storybook/addon-vitest'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  viteFinal: (vite) =>
    mergeConfig(vite, { resolve: { conditions: ['countersign-source', ...defaultClientConditions] } }),
};

export default config;
