// Remembers which fields have held a password, because a "show password" button changes a field's type.

/** The fields that are, or have been, password fields. @type {WeakSet<Element>} */
export const passwords = new WeakSet();
