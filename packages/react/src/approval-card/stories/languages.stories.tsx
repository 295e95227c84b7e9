import type { Meta, StoryObj } from '@storybook/react-vite';
import { type Strings, StringsProvider } from '../../strings/strings.tsx';
import { ApprovalCard } from '../approval-card.tsx';
import { questionOf, test } from './calls.fixtures.ts';
import { cardMeta } from './meta.fixtures.tsx';
import { shown } from './play.fixtures.ts';

/** Every string has a key, and so has every sentence of the runtime. Give `strings` to either provider. */
const meta = {
  ...cardMeta,
  title: 'ApprovalCard/Languages',
  component: ApprovalCard,
  args: { ...cardMeta.args, approval: questionOf(test), queue: { place: 1, count: 3 } },
} satisfies Meta<typeof ApprovalCard>;
export default meta;
type Story = StoryObj<typeof meta>;

const german: Strings = {
  'command.run': '{command} ausführen',
  'because.example': 'Keine Regel erlaubt diesen Befehl.',
  'explain.example': 'Startet das Testskript des Projekts',
  'preview.sandboxed': 'In der Sandbox',
  'approvalCard.title': 'Freigabe nötig',
  'approvalCard.queue': '{place} von {count} offen',
  'approvalCard.trial': 'Probelauf',
  'approvalCard.edit': 'Eingabe ändern',
  'approvalCard.allow': 'Erlauben',
  'approvalCard.allowRules': '{rules} erlauben',
  'approvalCard.scope.session': 'für diese Sitzung',
  'approvalCard.deny': 'Ablehnen',
  'approvalCard.more.allow': 'Weitere Arten zu erlauben',
  'approvalCard.more.deny': 'Weitere Arten abzulehnen',
};

const arabic: Strings = {
  'command.run': 'تشغيل {command}',
  'because.example': 'لا توجد قاعدة تسمح بهذا الأمر.',
  'explain.example': 'يشغّل اختبارات المشروع',
  'preview.sandboxed': 'في بيئة معزولة',
  'approvalCard.title': 'الموافقة مطلوبة',
  'approvalCard.queue': '{place} من {count} في الانتظار',
  'approvalCard.details': 'التفاصيل',
  'approvalCard.trial': 'معاينة التغييرات',
  'approvalCard.edit': 'تعديل المدخلات',
  'approvalCard.allow': 'سماح',
  'approvalCard.allowRules': 'السماح بـ {rules}',
  'approvalCard.scope.session': 'لهذه الجلسة',
  'approvalCard.deny': 'رفض',
  'approvalCard.more.allow': 'خيارات أخرى للسماح',
  'approvalCard.more.deny': 'خيارات أخرى للرفض',
};

export const German: Story = {
  render: (args) => (
    <StringsProvider strings={german} locale="de">
      <ApprovalCard {...args} lang="de" />
    </StringsProvider>
  ),
  play: () => shown('npm test -- --coverage ausführen'),
};

/** The layout follows `dir`. Commands, paths and code stay left to right. */
export const RightToLeft: Story = {
  render: (args) => (
    <StringsProvider strings={arabic} locale="ar">
      <ApprovalCard {...args} lang="ar" dir="rtl" />
    </StringsProvider>
  ),
  play: () => shown('سماح'),
};
