// The "morph" swap, which edits an element in place: what the person has started, opened or typed outlives a redraw.
// Idiomorph's own htmx extension is not used because it leaves the wrapper around every other out-of-band swap.
const KEPT_ATTRIBUTES = ["open", "checked", "value"];

const hasStarted = (node) => node instanceof HTMLMediaElement && (node.played.length || !node.paused) && !node.error;

function announce(node, next) {
  const words = next.dataset?.announce;
  if (words && words !== node.dataset.announce) document.getElementById("announcer").textContent = words;
}

const callbacks = {
  beforeNodeMorphed(node, next) {
    announce(node, next);
    return !hasStarted(node);
  },
  beforeAttributeUpdated: (name) => !KEPT_ATTRIBUTES.includes(name),
};

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap: (style, target, fragment) => style === "morph" && Idiomorph.morph(target, fragment.children, { callbacks }),
});
