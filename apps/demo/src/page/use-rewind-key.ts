import { useEffect } from 'react';

/** Ctrl+Alt+Z, by the letter where the layout has Latin ones, and by the key's place where it has not. */
export function useRewindKey(onPress: () => void): void {
  useEffect(() => {
    function listen(event: KeyboardEvent): void {
      // On some layouts AltGr reports Ctrl and Alt, and types a letter.
      if (!event.ctrlKey || !event.altKey || event.getModifierState('AltGraph')) return;
      if (/^[a-z]$/i.test(event.key) ? event.key.toLowerCase() !== 'z' : event.code !== 'KeyZ') return;
      event.preventDefault();
      onPress();
    }
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, [onPress]);
}
