"""Wagtail: a content management system, with a rich-text editor, choosers, tag inputs and bulk actions."""

import re
import shutil
from collections.abc import Sequence

from benchmarks.apps.app import App, Records

_SETTINGS = """\
from .base import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "recipes"]
WAGTAILADMIN_BASE_URL = "{url}"
# Nothing is fetched from elsewhere.
WAGTAIL_ENABLE_UPDATE_CHECK = WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
"""


class Wagtail(App):
    name = "wagtail"
    login_path = "/admin/login/"
    databases = ("db.sqlite3",)

    def install(self) -> None:
        self.pip_install("wagtail~=7.0.0", "wagtail")

    def configure(self) -> Sequence[object]:
        (self.folder / "kitchen/settings/local.py").write_text(_SETTINGS.format(url=self.url))
        return [
            self.installed / "bin/python",
            "manage.py",
            "runserver",
            "--noreload",
            f"127.0.0.1:{self.port}",
        ]

    def seed(self) -> None:
        self.run(self.installed / "bin/wagtail", "start", "kitchen", ".")
        shutil.copytree(self.sources() / "site", self.folder / "recipes")
        manage = self.configure()[:2]
        self.run(*manage, "makemigrations", "recipes")
        self.run(*manage, "migrate")
        self.run(*manage, "shell", "--command", "import recipes.seed")

    def records(self) -> Records:
        records = super().records()
        for fields in records.values():
            if "method" in fields:  # the editor gives each paragraph a random key
                fields["method"] = re.sub(r' data-block-key="\w+"', "", fields["method"])
        return records
