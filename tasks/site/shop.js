// A made-up shop. Its long pages are generated here, and its state lives in localStorage.
const FINISHES = {
  Steel: "#9aa5ab",
  Copper: "#c47a4a",
  Enamel: "#3f7f93",
  Glass: "#a9cfd0",
  Stoneware: "#a89a7e",
  "Cast iron": "#43474a",
};
const SIZES = ["0.5", "0.8", "1.0", "1.2", "1.5", "1.7", "2.0", "2.5", "3.0", "4.0"];
const SHAPES = {
  kettle: "M28 66q0-34 22-34t22 34zM70 52l14-14 3 3-13 20zM36 38q0-22 14-22t14 22h-3q0-19-11-19t-11 19z",
  teapot:
    "M26 48a24 18 0 1 0 48 0a24 18 0 1 0-48 0M70 50l16-16 3 3-15 22zM45 24h10v7H45zM12 38h18v4H16v10h12v4H12z",
  saucepan: "M16 34h46v24q0 8-8 8H24q-8 0-8-8zM62 37h30v5H62z",
  casserole: "M24 38h52v20q0 8-8 8H32q-8 0-8-8zM16 40h68v4H16zM24 36q26-16 52 0zM46 22h8v7h-8z",
  jug: "M32 18h32l-2 48H36l2-38zM62 26h14v28H62v-4h10V30H62z",
  bowl: "M20 34h60q-2 24-20 29v3H40v-3q-18-5-20-29z",
  jar: "M32 30q0-4 6-6h24q6 2 6 6v36H32zM36 16h28v6H36z",
  flask: "M40 28l4-6h12l4 6v38H40zM44 12h12v8H44z",
};
const PRODUCTS = Object.keys(SHAPES).flatMap((kind, k) =>
  SIZES.flatMap((size, s) =>
    Object.keys(FINISHES).map((finish, f) => ({
      kind,
      finish,
      name: `${finish} ${kind} ${size} L`,
      price: 12 + ((k * 5 + f * 7) % 19) + s * 3 + (f % 2) / 2,
    })),
  ),
);

const $ = (selector) => document.querySelector(selector);
const money = (amount) => `$${amount.toFixed(2)}`;
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const basket = () => JSON.parse(localStorage.basket ?? "[]");
const keep = (items) => (localStorage.basket = JSON.stringify(items));

document.body.insertAdjacentHTML(
  "afterbegin",
  `<header><a class="brand" href="index.html">The Example Kitchen</a>
  <nav><a href="index.html">Catalogue</a><a href="basket.html">Basket</a><a href="orders.html">Orders</a></nav>
  <form action="index.html"><input type="search" name="q" aria-label="Search the catalogue" placeholder="Search"><button>Go</button></form></header>`,
);
document.body.insertAdjacentHTML(
  "beforeend",
  `<div role="status"></div><footer>A made-up shop for trying webagent. Nothing is sold here.</footer>`,
);

const pages = {
  catalogue() {
    const words = (new URLSearchParams(location.search).get("q") ?? "").toLowerCase().split(" ");
    const found = PRODUCTS.filter((product) =>
      words.every((word) => product.name.toLowerCase().includes(word)),
    );
    const card = (
      p,
    ) => `<li><svg viewBox="0 0 100 80"><path d="${SHAPES[p.kind]}" fill="${FINISHES[p.finish]}"/></svg>
      <h3>${p.name}</h3><p>${money(p.price)}</p><button value="${PRODUCTS.indexOf(p)}">Add to basket</button></li>`;
    $("#found").textContent = count(found.length, "product");
    $("#shelves").innerHTML = Object.entries(Object.groupBy(found, (p) => p.kind))
      .map(
        ([kind, all]) =>
          `<h2>${kind[0].toUpperCase()}${kind.slice(1)}s</h2><ul class="cards">${all.map(card).join("")}</ul>`,
      )
      .join("");
    $("#shelves").addEventListener("click", ({ target }) => {
      if (!target.value) return;
      keep([...basket(), PRODUCTS[target.value]]);
      $("[role=status]").textContent = `Added ${PRODUCTS[target.value].name}`;
    });
    if (location.search.includes("offer")) {
      document.body.insertAdjacentHTML(
        "beforeend",
        `<aside>Free delivery this week. <button onclick="this.parentNode.remove()">Dismiss</button></aside>`,
      );
    }
  },
  basket() {
    const items = basket();
    $("#count").textContent = count(items.length, "item");
    $("tbody").innerHTML = items
      .map((p, n) => `<tr><td>${p.name}<td>${money(p.price)}<td><button value="${n}">Remove</button>`)
      .join("");
    $("#total").textContent = `Total: ${money(items.reduce((sum, p) => sum + p.price, 0))}`;
    for (const button of document.querySelectorAll("tbody button"))
      button.onclick = () => {
        keep(items.toSpliced(button.value, 1));
        pages.basket();
      };
    $("#checkout").onsubmit = (event) => {
      event.preventDefault();
      const { postcode, delivery } = Object.fromEntries(new FormData(event.target));
      $("main").innerHTML = "<h1>Thank you</h1><p></p>";
      $("main p").textContent =
        `Order placed: ${count(items.length, "item")} by ${delivery} delivery to ${postcode}.`;
      keep([]);
    };
  },
  orders() {
    if (!localStorage.signedIn) return location.replace("login.html");
    $("tbody").innerHTML = Array.from({ length: 2000 }, (_, n) => {
      const product = PRODUCTS[(n * 37) % PRODUCTS.length];
      return `<tr><td>A-${1001 + n}<td>${product.name}<td>${money(product.price)}<td>Open<td><button>Ship</button>`;
    }).join("");
    $("tbody").addEventListener("click", ({ target }) => {
      if (target.localName === "button") target.closest("tr").cells[3].textContent = "Shipped";
    });
  },
  login() {
    $("main form").onsubmit = (event) => {
      event.preventDefault();
      localStorage.signedIn = "yes";
      $("main").innerHTML = `<h1>You are signed in</h1><a href="orders.html">See the orders</a>`;
    };
  },
};
pages[document.body.id]();
