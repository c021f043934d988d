# What each flow must change in the app's records. Nothing else may change.
add-supplier:
  supplier Orchard Lane: {phone: 555 0188}
new-recipe:
  page onion-bhaji:
    title: Onion bhaji
    parent: recipes
    live: 1
    course: Starter
    minutes: 25
    vegan: 1
    method: <p>Slice thinly and fry.</p>
change-a-word:
  page leek-soup:
    method: >-
      <h2>Before you start</h2><p>Wash it <b>twice</b>, then simmer briefly.
      See <a href="https://example.test/tips">our tips</a>.</p>
tag-and-supplier:
  page fennel-tart: {tested_on: "2031-03-09", supplier: Hill Farm, tags: "picnic, summer"}
bulk-unpublish:
  page carrot-pie: {live: ""}
  page leek-pie: {live: ""}
  page pumpkin-pie: {live: ""}
move-page:
  page spinach-gratin: {parent: retired}
copy-page:
  page warm-potato-salad:
    {title: Warm potato salad, parent: recipes, live: 1, course: Side, minutes: 47, method: "*simmer gently*"}
add-redirect:
  redirect /summer-menu: {link: "https://example.test/summer"}
add-editor:
  user lena: {email: lena@example.test, first_name: Lena, last_name: Baker, active: 1, roles: Editors}
delete-supplier:
  supplier Hill Farm: null
promote-page:
  page recipes: {seo_title: All our recipes, search_description: Sixty ways with vegetables., show_in_menus: 1}
