"""`override --contents` names one work's list, on a host that may have other works."""

import pytest

from tests.support.site import Serial
from tests.support.site.serial import Theme


class Unlinked(Theme):
    """Nothing leads to the list, or from one chapter to another."""

    def contents_path(self, serial):
        return f"/lists/of-{serial.slug}"

    def chapter_page(self, serial, chapter):
        text = "".join(f"<p>{paragraph}</p>" for paragraph in chapter.paragraphs)
        return self.frame(serial, chapter.title, f"<article><h1>{chapter.title}</h1><div>{text}</div></article>")


@pytest.mark.parametrize("start", [2, None], ids=["chapter", "contents"])
@pytest.mark.parametrize("is_known", [False, True], ids=["new", "known"])
def test_the_hosts_other_works_keep_their_own_chapters(site, reader, cli, start, is_known):
    first, other = Serial(site, 5), Serial(site, 4, seed=1)
    reader.assert_gets_exactly(first)
    if is_known:
        reader.assert_gets_exactly(other)
    assert cli("override", site.host, "--contents", first.contents_url).status == 0
    assert [work["new"] for work in reader.json("update")["works"]] == [0] * (1 + is_known)
    reader.assert_gets_exactly(other, start)
    assert {work["title"]: work["chapters"] for work in reader.json("list")} == {first.title: 5, other.title: 4}


def test_a_list_that_nothing_leads_to_is_used(site, reader, cli):
    serial = Serial(site, 5, theme=Unlinked())
    assert cli("override", site.host, "--contents", serial.contents_url).status == 0
    reader.assert_complete(reader.get(serial.url(2)), serial)
