//! Tables, the order on screen, and what a result says of a page that is still changing.
