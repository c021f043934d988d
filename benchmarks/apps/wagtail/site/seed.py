import itertools
from pathlib import Path

from django.contrib.auth.models import User
from home.models import HomePage
from wagtail.contrib.redirects.models import Redirect

from .models import FolderPage, RecipePage, Supplier

VEGETABLES = "Carrot Leek Pumpkin Spinach Fennel Beetroot Mushroom Tomato Lentil Potato".split()
DISHES = {
    "soup": "Starter",
    "pie": "Main",
    "salad": "Side",
    "curry": "Main",
    "gratin": "Side",
    "tart": "Starter",
}
METHOD = (
    "<h2>Before you start</h2><p>Wash it <b>twice</b>, then simmer gently. "
    'See <a href="https://example.test/tips">our tips</a>.</p>'
)

User.objects.create_superuser("admin", "admin@example.test", Path("password").read_text())
for name in ("ann", "joann", "omar"):
    User.objects.create_user(name, f"{name}@example.test", first_name=name.title(), last_name="Cook")
for number, name in enumerate(("Hill Farm", "Hill Farm Dairy", "River Mill", "Town Market")):
    Supplier.objects.create(name=name, phone=f"555 010{number}")

home = HomePage.objects.get()
recipes = home.add_child(instance=FolderPage(title="Recipes"))
home.add_child(instance=FolderPage(title="Retired"))
for number, (vegetable, dish) in enumerate(itertools.product(VEGETABLES, DISHES)):
    page = RecipePage(
        title=f"{vegetable} {dish}",
        course=DISHES[dish],
        minutes=10 + number * 17 % 61,
        method=METHOD,
        live=number % 7 != 3,
    )
    recipes.add_child(instance=page)
    if dish in ("soup", "pie"):
        Redirect.add_redirect(f"/menu/{page.slug}", page, is_permanent=number % 5 != 0)
