"""Reads an EPUB as an e-reader would, with none of Serialist's code, and draws pictures to serve."""

import io
import posixpath
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

from PIL import Image


class Epub:
    """Opening one proves that each document in the spine is well-formed."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        package_name = self.parse("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        self.package = self.parse(package_name)
        items = self.package.findall(".//{*}item")
        names = {item.get("id"): _beside(package_name, item.get("href")) for item in items}
        spine = [names[reference.get("idref")] for reference in self.package.findall(".//{*}itemref")]
        self.documents = {name: self.parse(name) for name in spine}
        self.navigation = next(
            (self.parse(names[item.get("id")]) for item in items if "nav" in item.get("properties", "").split()), None
        )

    def parse(self, name):
        return ElementTree.fromstring(self.files[name])

    def metadata(self, name):
        return self.package.findtext(f".//{{*}}{name}")

    @property
    def text(self):
        return "\n".join("".join(document.find("{*}body").itertext()) for document in self.documents.values())

    def images(self):
        """Each image in the spine's documents, in order, as its element and its bytes."""
        return [
            (image, self.files[_beside(name, image.get("src"))])
            for name, document in self.documents.items()
            for image in document.findall(".//{*}img")
        ]


def epub_text(path):
    return Epub(path).text


def picture(width=400, height=300, kind="PNG"):
    """An image that a test can know again by its size."""
    data = io.BytesIO()
    Image.linear_gradient("L").resize((width, height)).convert("RGB").save(data, kind)
    return data.getvalue()


def _beside(name, reference):
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(reference)))
