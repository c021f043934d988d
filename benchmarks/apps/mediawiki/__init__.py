"""MediaWiki, as Debian packages it."""

import itertools
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.apps.app import USER, App
from readagent.errors import SetupError

_PROGRAM = Path("/usr/share/mediawiki")
_SETTINGS = """\
<?php
require __DIR__ . '/LocalSettings.php';
$wgServer = '{url}';
$wgCacheDirectory = __DIR__ . '/cache';
$wgMainCacheType = CACHE_NONE;
$wgDefaultSkin = 'vector';
$wgEnableEmail = $wgPingback = $wgUseInstantCommons = false;
$wgRateLimits = [];
$wgObjectCacheSessionExpiry = 86400;  // a reset brings back the first session, however old
$wgDefaultUserOptions['watchdefault'] = $wgDefaultUserOptions['watchcreations'] = 0;
wfLoadExtension( 'WikiEditor' );
"""
_SITES = ("Harbour", "Airport", "Old Town", "Riverside", "Hilltop", "Campus", "Market", "Quarry", "Lakeside")
_TOPICS = ("office", "parking", "opening hours", "safety rules", "equipment", "visitors", "history")
_PAGE = """\
About the {site} site: {topic}.

== Details ==
There is room for {number} people.

== Contact ==
Ask at the front desk.

[[Category:{site}]]"""


class MediaWiki(App):
    name = "mediawiki"
    login_path = "/index.php?title=Special:UserLogin"
    databases = ("data/wiki.sqlite", "data/wikicache.sqlite", "data/wiki_jobqueue.sqlite")

    @property
    def environment(self) -> Mapping[str, str]:
        return {"MW_CONFIG_FILE": str(self.folder / "settings.php")}

    def install(self) -> None:
        if not _PROGRAM.is_dir() or not shutil.which("php"):
            raise SetupError(
                "MediaWiki is missing; on Debian 12: apt-get install mediawiki php-cli php-sqlite3"
            )

    def configure(self) -> Sequence[object]:
        (self.folder / "settings.php").write_text(_SETTINGS.format(url=self.url))
        return ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{self.port}", "-t", _PROGRAM]

    def seed(self) -> None:
        database = ("--dbtype=sqlite", "--dbname=wiki", f"--dbpath={self.folder / 'data'}")
        site = (f"--confpath={self.folder}", "--scriptpath=", f"--pass={self.password}", "Staff Wiki", USER)
        self._maintain("install", *database, *site)
        written = self.folder / "LocalSettings.php"
        written.write_text(written.read_text().replace(f'"{self.folder}/', '__DIR__ . "/'))
        self.configure()
        (pages := self.folder / "pages").mkdir()
        for number, (name, topic) in enumerate(itertools.product(_SITES, _TOPICS)):
            text = _PAGE.format(site=name, topic=topic, number=10 + number * 19 % 67)
            (pages / f"{name} {topic}.txt").write_text(text)
        self._maintain("importTextFiles", "--user=Admin", "--rc", *sorted(pages.iterdir()))
        for name in ("Ann", "Joann", "Omar"):
            self._maintain("createAndPromote", name, self.password)
        (vandalised := pages / "Market parking.txt").write_text("Cheap watches for sale!")
        self._maintain("importTextFiles", "--user=Joann", "--rc", "--overwrite", vandalised)
        self._maintain("runJobs")
        self._maintain("rebuildtextindex")

    def _maintain(self, script: str, *arguments: object) -> None:
        self.run("php", _PROGRAM / f"maintenance/{script}.php", *arguments)
