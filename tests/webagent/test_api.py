"""The public Python API."""

import pytest

import readagent
import webagent

PAGE = "<label>City <input id=city></label> <a href=/about>About us</a>"


@pytest.mark.parametrize("package", [readagent, webagent])
def test_every_public_name_exists(package):
    assert all(callable(getattr(package, name)) for name in package.__all__)


async def test_run_blocks_even_inside_a_running_event_loop(site):
    steps = []
    result = webagent.run('Click "About us"', site.add("/", PAGE), on_step=steps.append)
    assert (result.status, result.steps, site.paths[-1]) == ("done", steps, "/about")


async def test_do_on_an_async_page(browser, site):
    async with browser.session(site.add("/", PAGE)) as session:
        result = await webagent.do_async(session.page, 'Type "Oslo" into the city field')
        assert (result.status, await session.page.input_value("#city")) == ("done", "Oslo")
