// A construction between its neighbours. The browser places the nodes, and the edges follow them.
const NODES_AT_FIRST = 5;
const NODES_ADDED = 50;

function graphOf(position, relatives, nearest) {
  const linked = new Set(
    relatives.flatMap(({ members }) => members.map((member) => member.position)),
  );
  const unlinked = nearest.filter((neighbour) => !linked.has(neighbour.position));
  const near = {
    kind: "near",
    name: "Near, with no link",
    members: unlinked.map((n) => ({ ...n, isDirect: true })),
  };
  const sides = [relatives.slice(0, 3), relatives.slice(3)];
  const [left, right] = sides.map((groups) =>
    groups.reduce((sum, g) => sum + Math.min(g.members.length, NODES_AT_FIRST), 0),
  );
  sides[left < right ? 0 : 1].push(near);
  const side = (name, groups) =>
    el("div", { class: name }, groups.filter((g) => g.members.length).map(groupOf));
  const graph = el(
    "div",
    { class: "cxg-graph" },
    el("svg:svg", { "aria-hidden": "true" }),
    el("div", { class: "cxg-centre" }, patternElement(position)),
    side("cxg-before", sides[0]),
    side("cxg-after", sides[1]),
  );
  graphWatcher.disconnect();
  graphWatcher.observe(graph);
  return graph;
}

function groupOf({ kind, incoming, name, members }) {
  const arrow = { true: "in", false: "out" }[incoming] ?? "none";
  const list = el("ul");
  const more = el("button", { type: "button", class: "cxg-more" });
  const add = (wanted) => {
    const nodes = members
      .slice(list.children.length, list.children.length + wanted)
      .map((member) => {
        const attributes = { class: "cxg-node", "data-kind": kind, "data-arrow": arrow };
        return linkTo(
          member.position,
          attributes,
          !member.isDirect && el("span", { class: "cxg-muted" }, "indirect"),
        );
      });
    list.append(...nodes.map((node) => el("li", {}, node)));
    more.hidden = list.children.length === members.length;
    more.textContent = `${number(members.length - list.children.length)} more`;
    return nodes;
  };
  more.addEventListener("click", () => {
    add(NODES_ADDED)[0].focus();
    drawEdges(more.closest(".cxg-graph"));
  });
  add(members.length === NODES_AT_FIRST + 1 ? members.length : NODES_AT_FIRST);
  const heading = el(
    "h3",
    {},
    name,
    " ",
    el("span", { class: "cxg-muted" }, number(members.length)),
  );
  return el("section", { class: `cxg-group cxg-${kind}` }, heading, list, more);
}

function drawEdges(graph) {
  const origin = graph.getBoundingClientRect();
  const boxOf = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [x, y] = [origin.left, origin.top];
    return {
      left: left - x,
      right: right - x,
      top: top - y,
      bottom: bottom - y,
      middle: (top + bottom) / 2 - y,
    };
  };
  const centre = boxOf(graph.querySelector(".cxg-centre"));
  const isNarrow = getComputedStyle(graph).gridTemplateColumns.split(" ").length === 1;
  const groups = [...graph.querySelectorAll(".cxg-group")];
  const shapes = groups.flatMap((group, index) => {
    const isLeft = group.parentElement.matches(".cxg-before");
    const siblings = [...group.parentElement.children];
    // Each group has a place of its own on the centre, so that its line and its arrow stand out.
    const x = isNarrow
      ? 8 + 8 * (groups.length - 1 - index)
      : isLeft
        ? centre.left - 2
        : centre.right + 2;
    const share = (siblings.indexOf(group) + 1) / (siblings.length + 1);
    const y = isNarrow ? centre.bottom + 2 : centre.top + share * (centre.bottom - centre.top);
    return [...group.querySelectorAll(".cxg-node")].flatMap((node, rank) => {
      const box = boxOf(node);
      const sign = isLeft && !isNarrow ? -1 : 1;
      const end = sign < 0 ? box.right + 1 : box.left - 1;
      const bend = (x + end) / 2;
      const top = rank ? boxOf(node.parentElement.previousElementSibling).middle - 8 : y;
      const line = isNarrow
        ? `M${x} ${top}V${box.middle - 8}q0 8 8 8H${end}`
        : `M${x} ${y}h${6 * sign}C${bend} ${y} ${bend} ${box.middle} ${end - 6 * sign} ${box.middle}H${end}`;
      const head = {
        in: isNarrow ? `M${x} ${y}l4 8h-8z` : `M${x} ${y}l${8 * sign} 4v-8z`,
        out: `M${end} ${box.middle}l${-8 * sign} 4v-8z`,
      }[node.dataset.arrow];
      const style = `cxg-${node.dataset.kind}`;
      return [
        el("svg:path", { class: `cxg-edge ${style}`, d: line }),
        ...(head ? [el("svg:path", { class: `cxg-head ${style}`, d: head })] : []),
      ];
    });
  });
  graph.querySelector("svg").replaceChildren(...shapes);
}

const graphWatcher = new ResizeObserver(([entry]) => drawEdges(entry.target));
