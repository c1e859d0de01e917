import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': ['error', { destructuring: 'all' }], 'no-var': 'error' } },
  {
    files: ['crates/jawb-browser/**', 'crates/jawb-desktop/**', 'examples/todo-tools/**', 'tests/**'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['tests/pages/shop.js'], languageOptions: { sourceType: 'script' } },
  {
    files: ['scripts/**', 'packages/**', 'crates/jawb-runner/**', 'examples/**', 'tests/e2e/**', 'tests/clients/**'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['scripts/widget-gallery/pages/**/*.{js,jsx}'],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    // ESLint does not count a component's use in JSX.
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z].*[a-z]', argsIgnorePattern: '^[A-Z]' }] },
  },
];
