new-recipe:
  url: /admin/
  goal: >-
    Publish a new recipe under Recipes: "Onion bhaji", a vegan starter that takes 25 minutes, with the method
    "Slice thinly and fry."
  flow: new-recipe
change-a-word:
  url: /admin/
  goal: In the method of Leek soup, change "gently" to "briefly", and publish the page.
  flow: change-a-word
tag-and-supplier:
  url: /admin/
  goal: >-
    Record that Fennel tart was tested on 9 March 2031, set its supplier to Hill Farm, tag it summer and picnic,
    and publish it.
  flow: tag-and-supplier
add-editor:
  url: /admin/
  goal: Add Lena Baker as an editor, with the username lena, lena@example.test and the password pickled-Walnut-77.
  flow: add-editor
count-drafts:
  url: /admin/
  goal: How many of the pages under Recipes are drafts? Answer with the number alone.
  answer: "9"
slowest-soup:
  url: /admin/
  goal: Which takes longest to cook, Leek soup, Tomato soup or Fennel soup? Answer with the page's title alone.
  answer: Tomato soup
permanent-redirects:
  url: /admin/
  goal: Make every temporary redirect permanent.
  changes:
    redirect /menu/beetroot-soup: &permanent {permanent: 1}
    redirect /menu/carrot-soup: *permanent
    redirect /menu/fennel-pie: *permanent
    redirect /menu/potato-pie: *permanent
retire-potatoes:
  url: /admin/
  goal: Move all the potato recipes from Recipes to Retired.
  changes:
    page potato-soup: &retired {parent: retired}
    page potato-pie: *retired
    page potato-salad: *retired
    page potato-curry: *retired
    page potato-gratin: *retired
    page potato-tart: *retired
