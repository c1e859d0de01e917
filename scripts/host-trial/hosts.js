// How each host is pointed at the stand-in, and run once without a terminal. `jawb setup` adds jawb to it afterwards.

/** @import { User } from '../trial-user.js' */

import { join } from 'node:path';

import { chat, gemini, responses } from './model.js';

const TASK = 'Place the order.';

/**
 * @typedef {object} Host
 * @property {import('./model.js').Api} api
 * @property {(user: User, model: string, packages: string) => string[]} prepare Gives the command line.
 */

/** @type {Record<string, Host>} */
export const HOSTS = {
  codex: {
    api: responses,
    prepare(user, model, packages) {
      const settings = `model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.stand-in]
name = "Stand-in"
base_url = "${model}/v1"
wire_api = "responses"
`;
      user.write('.codex/config.toml', settings);
      // Nobody is there to allow each call, so jawb's tools are allowed in advance, as a user would.
      const allowed = 'mcp_servers.jawb.default_tools_approval_mode="approve"';
      return [join(packages, '.bin/codex'), 'exec', '--skip-git-repo-check', '--config', allowed, TASK];
    },
  },
  gemini: {
    api: gemini,
    prepare(user, model, packages) {
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      };
      user.write('.gemini/settings.json', JSON.stringify(settings, null, 2));
      Object.assign(user.env, { GEMINI_API_KEY: 'stand-in', GOOGLE_GEMINI_BASE_URL: model });
      return [join(packages, '.bin/gemini'), '--model', 'gemini-2.5-pro', '--approval-mode', 'yolo', '--prompt', TASK];
    },
  },
  opencode: {
    api: chat,
    prepare(user, model, packages) {
      const models = { model: { attachment: true, modalities: { input: ['text', 'image'], output: ['text'] } } };
      const provider = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${model}/v1`, apiKey: 'stand-in' },
        models,
      };
      const settings = {
        autoupdate: false,
        share: 'disabled',
        model: 'stand-in/model',
        provider: { 'stand-in': provider },
      };
      user.write('.config/opencode/opencode.json', JSON.stringify(settings, null, 2));
      Object.assign(user.env, {
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        npm_config_offline: 'true',
      });
      // The package's install script, which is not run, would only link to this file.
      return [join(packages, `opencode-linux-${process.arch}/bin/opencode`), 'run', TASK];
    },
  },
};
