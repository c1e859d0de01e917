// Plugins of jQuery look for it in the global scope, so a page imports this before them.

import $ from 'jquery';

window.jQuery = $;

export { $ };
