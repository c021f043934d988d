"""What a page says of itself to machines: JSON-LD, microdata and meta tags."""

from webagent.browser.session import Session

# extruct does this too, but on the page's source, and with an RDF store among its dependencies.
_READ = r"""() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const parsed = (text) => { try { return JSON.parse(text.replace(/\s+/g, " ")); } catch { return []; } };
  const stated = (el) => el.getAttribute("content") ?? el.getAttribute("datetime") ?? el.src ?? el.href;
  const item = (scope) => [
    { "@type": scope.getAttribute("itemtype") },
    ...all("[itemprop]", scope)
      .filter((el) => el.parentElement.closest("[itemscope]") === scope)
      .map((el) => ({
        [el.getAttribute("itemprop")]: el.matches("[itemscope]") ? item(el) : (stated(el) ?? el.textContent),
      })),
  ];
  const flat = (value, path) => {
    if (Array.isArray(value)) return value.flatMap((one) => flat(one, path));
    if (typeof value !== "object") return [[path, String(value).replace(/\s+/g, " ").trim()]];
    return Object.entries(value ?? {}).flatMap(([name, one]) => flat(one, path ? `${path}.${name}` : name));
  };
  const linked = all("script[type*='ld+json']").flatMap((script) => parsed(script.text));
  const tags = all("meta[content], link[rel=canonical]").map((el) => ({
    [el.getAttribute("property") ?? (el.name || el.rel || "")]: stated(el),
  }));
  const items = [...linked.flatMap((one) => one?.["@graph"] ?? one), ...all("[itemscope]").map(item)];
  items.push([{ title: document.title }, ...tags]);
  return items.map((one) => flat(one, "").filter(([path, text]) => path && text));
}"""


async def statements_of(session: Session) -> list[list[tuple[str, str]]]:
    """Each thing that it describes, as pairs such as ("offers.price", "9.50"). The meta tags come last."""
    items = await session.evaluate(_READ) or []
    return [[(path, session.secrets.redact(text)) for path, text in item] for item in items]
