// Stand-ins for the APIs of three makers of models. Each reads what a host has sent, and words the next turn.

/**
 * @typedef {{tool: string, input: object, id: string}} ToolCall
 * @typedef {object} Api
 * @property {(request: any) => unknown[]} turnsIn The conversation so far.
 * @property {(request: any, call?: ToolCall) => object[]} events The answer: a call of one of jawb's tools, or else the end.
 */

/**
 * The name under which a host offers one of jawb's tools.
 * @param {string[]} names
 * @param {string} tool
 */
function offeredAs(names, tool) {
  const name = names.find((offered) => offered?.endsWith(tool.slice('jawb'.length)) && offered.includes('jawb'));
  if (!name) throw new Error(`the host does not offer ${tool}`);
  return name;
}

/** OpenAI's Responses API. @type {Api} */
export const responses = {
  turnsIn: (request) => request.input,
  events(request, call) {
    /** @type {object} */
    let item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    if (call) {
      const namespace = request.tools.find((/** @type {any} */ tool) => tool.name === 'mcp__jawb');
      const name = offeredAs(
        (namespace ?? request).tools.map((/** @type {any} */ tool) => tool.name),
        call.tool,
      );
      item = {
        type: 'function_call',
        call_id: call.id,
        namespace: namespace?.name,
        name,
        arguments: JSON.stringify(call.input),
      };
    }
    return [
      { type: 'response.created', response: { id: 'response' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'response' } },
    ];
  },
};

/** OpenAI's Chat Completions API. @type {Api} */
export const chat = {
  turnsIn: (request) => request.messages,
  events(request, call) {
    if (!call) return [{ choices: [{ index: 0, delta: { content: 'Done.' }, finish_reason: 'stop' }] }];
    const name = offeredAs(
      request.tools.map((/** @type {any} */ tool) => tool.function.name),
      call.tool,
    );
    const calls = [
      { index: 0, id: call.id, type: 'function', function: { name, arguments: JSON.stringify(call.input) } },
    ];
    return [{ choices: [{ index: 0, delta: { tool_calls: calls }, finish_reason: 'tool_calls' }] }];
  },
};

/** Google's Gemini API. @type {Api} */
export const gemini = {
  turnsIn: (request) => request.contents,
  events(request, call) {
    /** @type {object} */
    let part = { text: 'Done.' };
    if (call) {
      const names = request.tools[0].functionDeclarations.map((/** @type {any} */ tool) => tool.name);
      part = { functionCall: { name: offeredAs(names, call.tool), args: call.input } };
    }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};
