// Cards that can be clicked. Each keeps its button, and so the focus, when another recipe takes its place.
export default ({ data: { size, cards }, parentElement, setTriggerValue }) => {
  const grid = parentElement.querySelector(".pl-pick");
  grid.className = `pl-pick pl-cards pl-${size}`;
  while (grid.children.length > cards.length) grid.lastChild.remove();
  cards.forEach(({ item, label, html }, place) => {
    if (!grid.children[place]) grid.insertAdjacentHTML("beforeend", "<div><div></div><button></button></div>");
    const [face, button] = grid.children[place].children;
    if (face.drawn !== html) face.innerHTML = face.drawn = html;
    button.ariaLabel = label;
    button.onclick = () => setTriggerValue("clicked", item);
  });
};
