"""Working on a Playwright page that the user owns."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from playwright import async_api, sync_api

from readagent.errors import InputError

R = TypeVar("R")

AsyncPage = async_api.Page
SyncPage = sync_api.Page


def on_sync_page(page: SyncPage, work: Callable[[AsyncPage], Coroutine[Any, Any, R]]) -> R:
    """Run async `work` on a page of Playwright's sync API, in the event loop that the page already has."""
    if not isinstance(page, SyncPage):
        raise InputError(
            "this takes a page of Playwright's sync API; for an async page, await the _async twin"
        )
    # Both APIs wrap one implementation, but Playwright has no public way from one to the other.
    return cast(R, page._sync(work(AsyncPage(page._impl_obj))))
