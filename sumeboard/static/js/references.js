// The reference field. Its state is its markup and every listener is on the window, so htmx may redraw it at any time.
import "./references/adding.js";
import "./references/ordering.js";
import "./references/picker.js";
import "./references/redraws.js";
