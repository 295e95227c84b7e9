import { expect, screen, userEvent, waitFor } from 'storybook/test';

/** Clicks once the card has settled, as a person who has read it would. */
export async function press(name: string | RegExp, role = 'button'): Promise<void> {
  const control = await screen.findByRole(role, { name });
  await waitFor(() => expect(control.matches(':disabled, [aria-disabled]')).toBe(false));
  await userEvent.click(control);
}

export async function shown(text: string | RegExp): Promise<void> {
  await expect((await screen.findAllByText(text))[0]).toBeVisible();
}
