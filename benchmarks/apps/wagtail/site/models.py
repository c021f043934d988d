from django.db import models
from modelcluster.contrib.taggit import ClusterTaggableManager
from modelcluster.fields import ParentalKey
from taggit.models import TaggedItemBase
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


@register_snippet
class Supplier(models.Model):
    name = models.CharField(max_length=60)
    phone = models.CharField(max_length=20, blank=True)

    def __str__(self):
        return self.name


class FolderPage(Page):
    template = "base.html"


class RecipeTag(TaggedItemBase):
    content_object = ParentalKey("RecipePage", related_name="tagged_items")


class RecipePage(Page):
    template = "base.html"
    course = models.CharField(max_length=10, choices=[(name, name) for name in ("Starter", "Main", "Side")])
    minutes = models.PositiveIntegerField("Cooking time", help_text="In minutes.")
    vegan = models.BooleanField(default=False)
    tested_on = models.DateField(null=True, blank=True)
    supplier = models.ForeignKey(Supplier, null=True, blank=True, on_delete=models.SET_NULL)
    method = RichTextField(blank=True)
    tags = ClusterTaggableManager(through=RecipeTag, blank=True)

    content_panels = (
        *Page.content_panels,
        "course",
        "minutes",
        "vegan",
        "tested_on",
        "supplier",
        "method",
        "tags",
    )
