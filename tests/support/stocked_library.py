"""Puts works straight into a library, with no site."""

from serialist.model.ids import id_from
from serialist.model.intent import Follow
from serialist.model.urls import page_key
from serialist.store import intent, works
from serialist.store.archive import blobs
from serialist.store.tables.works import chapter_keys, chapters, images, versions


class Stock:
    def __init__(self, context, bodies=(), title="The Salt Road", name="salt"):
        self.context, self.id, self.count = context, id_from(name), 0
        self.base = f"https://{name}.example"
        with context.write() as tx:
            self.pk = works.create(tx, self.id, title=title, url=self.base, now=1_700_000_000)
            intent.put(tx, Follow(self.id, self.base, title, True, 1_700_000_000))
        self.add(*bodies)

    def url(self, number):
        return f"{self.base}/{number}"

    def add(self, *bodies, volume=None):
        """A body of None is a locked chapter."""
        with self.context.write(durable=False) as tx:
            for html in bodies:
                self.count += 1
                url, title = self.url(self.count), f"Chapter {self.count}"
                row = {"id": id_from(url), "url": url, "key": page_key(url), "title": title, "volume": volume}
                row |= {"work_pk": self.pk, "ordinal": self.count, "state": "locked", "reason": "for patrons"}
                pk = tx.sql.execute(chapters.insert(), row).inserted_primary_key[0]
                tx.sql.execute(chapter_keys.insert(), {"key": row["key"], "work_pk": self.pk, "chapter_pk": pk})
                if html is not None:
                    self._show(tx, pk, 1, html)

    def edit(self, number, html):
        with self.context.write() as tx:
            row = tx.sql.execute(chapters.select().where(chapters.c.url == self.url(number))).one()
            self._show(tx, row.pk, (row.version or 0) + 1, html)

    def image(self, name, data):
        url = f"{self.base}/{name}"
        with self.context.write() as tx:
            row = {"work_pk": self.pk, "id": id_from(url), "url": url, "referer": self.base}
            tx.upsert(images, [row | {"hash": blobs.put(tx, [data])[0]}])
        return f'<img src="{url}" alt=""/>'

    def _show(self, tx, pk, number, html):
        digest = blobs.hash_of(html.encode())[:16]
        row = {"chapter_pk": pk, "number": number, "fetched_at": 0, "title": "", "words": 1, "is_stub": False}
        tx.sql.execute(
            versions.insert(), row | {"text_digest": digest, "digest": digest, "html": blobs.pack(html.encode())}
        )
        shown = {"version": number, "digest": digest, "state": "stored", "reason": None}
        tx.sql.execute(chapters.update().where(chapters.c.pk == pk), shown)


def numbered(first, last):
    return [f"<p>Text {number}.</p>" for number in range(first, last + 1)]
