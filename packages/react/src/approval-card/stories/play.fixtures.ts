import { expect, screen, userEvent, waitFor } from 'storybook/test';

/** Long enough for code that loads on demand, on a busy machine. */
export const patiently = { timeout: 20_000 };

/** Clicks once the card has settled, as a person who has read it would. */
export async function press(name: string | RegExp, role = 'button'): Promise<void> {
  const control = await screen.findByRole(role, { name }, patiently);
  await waitFor(() => expect(control.matches(':disabled, [aria-disabled]')).toBe(false), patiently);
  await userEvent.click(control);
}

export async function shown(text: string | RegExp): Promise<void> {
  await expect((await screen.findAllByText(text, {}, patiently))[0]).toBeVisible();
}
