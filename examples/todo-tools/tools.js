/* global jawb */
// jawb runs this script anew for each call. It shares the page's DOM, and none of the page's variables.

function listTodos() {
  return [...document.querySelectorAll(':is(.todo-list, #todo-list) li')].map((item) => ({
    title: item.querySelector('label')?.innerText,
    done: item.querySelector('.toggle:checked') !== null,
  }));
}

jawb.registerTool('list', () => ({ todos: listTodos() }));

jawb.registerTool('add', async ({ title }) => {
  const field = document.querySelector('.new-todo, #new-todo');
  if (!(field instanceof HTMLInputElement)) throw new Error('this page is no TodoMVC application');
  const before = listTodos().length;
  field.value = title;
  // Frameworks differ in which of these events they wait for.
  field.dispatchEvent(new InputEvent('input', { bubbles: true }));
  await new Promise(requestAnimationFrame);
  field.dispatchEvent(new Event('change', { bubbles: true }));
  for (const type of ['keydown', 'keypress', 'keyup']) {
    field.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, which: 13, bubbles: true }));
  }
  await new Promise((resolve) => setTimeout(resolve, 50));
  if (listTodos().length === before) throw new Error('the application did not take the task');
  return { count: listTodos().length };
});
