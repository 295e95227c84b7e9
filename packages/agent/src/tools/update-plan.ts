import { planStepSchema } from '@countersign/protocol';
import { defineTool, say, type Tool } from '@countersign/runtime';
import { z } from 'zod';
import { refuseSubagent } from './main-agent-only.ts';

export function updatePlan(): Tool {
  return defineTool({
    name: 'update_plan',
    description: 'Show the person your plan as a checklist. In plan mode, this asks them to approve it.',
    guide:
      'Use update_plan for work of three steps or more. Send the whole list each time, with at most one step in_progress.',
    sideEffect: 'none',
    input: z.strictObject({ plan: z.array(planStepSchema).max(100).describe('Every step, in order') }),
    plan({ plan: steps }, context) {
      refuseSubagent(context, 'update_plan');
      const preview = { kind: 'steps', steps } as const;
      if (context.mode !== 'plan' || steps.length === 0)
        return { summary: say('agent.plan', 'Update the plan'), preview, work: { leavesPlanMode: false } };
      return {
        summary: say('agent.approvePlan', 'Approve this plan and leave plan mode'),
        effects: [{ kind: 'custom', name: 'leave-plan-mode', alwaysAsk: true }],
        preview,
        work: { leavesPlanMode: true },
      };
    },
    execute({ input, plan, state }) {
      state.set('plan', input.plan);
      if (!plan.work.leavesPlanMode) return 'The plan is updated.';
      state.set('mode', 'default');
      return 'The person approved the plan, and plan mode is over. Carry it out.';
    },
  });
}
