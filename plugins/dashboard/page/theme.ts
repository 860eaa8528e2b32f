// The system's theme, until the reader chooses one.
import { computed, effect, signal } from '@preact/signals'

const media = matchMedia('(prefers-color-scheme: dark)')
const prefersDark = signal(media.matches)
media.addEventListener('change', ({ matches }) => (prefersDark.value = matches))

function remembered(choice?: string): string | undefined {
  try {
    if (choice) localStorage.setItem('theme', choice)
    return ['light', 'dark'].find((name) => name === localStorage.getItem('theme'))
  } catch {
    // A report that is opened from a file may have no storage.
    return choice
  }
}

const chosen = signal(remembered())

export const theme = computed(() => chosen.value ?? (prefersDark.value ? 'dark' : 'light'))
effect(() => document.documentElement.setAttribute('data-theme', theme.value))

export function switchTheme(): void {
  chosen.value = remembered(theme.value === 'dark' ? 'light' : 'dark')
}
