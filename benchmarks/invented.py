"""Made-up writing that is the same on every run."""

import random
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypedDict
from xml.etree.ElementTree import Element, ElementTree, SubElement

COMMON_WORD = "model"  # In nearly every post.
RARE_WORD = "zeugma"  # In one post of 400.

_COMMONEST = f"""the of and a to in is that {COMMON_WORD} for paper this they with on data are as
    topic we it an by method results evaluation authors task word inference corpus features baseline
    training focus related"""
_SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va wen xi yor lan ter ion ment al"
_VOCABULARY = 8000


class Prose:
    """Words with Zipf's frequencies, so that a search index is as lopsided as a real one."""

    def __init__(self, seed: int = 1) -> None:
        self.chance = random.Random(seed)
        self.vocabulary = _COMMONEST.split()
        while len(self.vocabulary) < _VOCABULARY:
            syllables = self.chance.choices(_SYLLABLES.split(), k=self.chance.randint(2, 4))
            self.vocabulary.append("".join(syllables))

    def words(self, count: int) -> str:
        ranks = (int(_VOCABULARY ** self.chance.random()) for _ in range(count))
        return " ".join(self.vocabulary[rank - 1] for rank in ranks)

    def title(self) -> str:
        return f"{self.words(7)} {self.chance.choice(self.vocabulary)}".capitalize()

    def name(self) -> str:
        return " ".join(self.chance.choices(self.vocabulary[100:], k=2)).title()

    def paragraph(self, sentences: int = 5) -> str:
        return " ".join(f"{self.words(15).capitalize()}." for _ in range(sentences))

    def commentary(self) -> str:
        """About 300 words, with the finding, the doubt and the question that a summary seeks."""
        return (
            f"The paper proposes {self.words(12)}. {self.paragraph()}\n\n"
            f"{self.paragraph()}\n\n"
            f"They find that {self.words(14)}. {self.paragraph()}\n\n"
            f"For the focus paper, I doubt that {self.words(14)}. Would it {self.words(9)}?"
        )

    def bibliography(self, entries: int) -> str:
        return "".join(
            f"@article{{p{number}, title = {{{self.title()} {{BERT}}}},\n"
            f'  author = {{M{{\\"u}}ller, A. and {self.name()} and {self.name()}}},\n'
            f"  journal = {{{self.words(3)}}}, year = {1990 + number % 35},\n"
            f"  doi = {{10.5555/{self.chance.getrandbits(48)}}},\n"
            f"  abstract = {{{self.words(70)} 50\\% of $k^2$ {self.words(70)}}}}}\n"
            for number in range(entries)
        )


class BlogComment(TypedDict):
    author: str
    html: str
    date: str


class BlogPost(BlogComment):
    title: str
    comments: list[BlogComment]


def blog(posts: int, until: datetime) -> list[BlogPost]:
    """Oldest first, by 15 authors. Comments gather as in a real group: ten on every fifth post."""
    prose = Prose()
    authors = [prose.name() for _ in range(15)]

    def written(paragraphs: list[str], date: datetime) -> BlogComment:
        html = "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        author = prose.chance.choice(authors)
        return {"author": author, "html": html, "date": date.isoformat(timespec="seconds")}

    def post(number: int) -> BlogPost:
        date = until - (posts - number) * timedelta(hours=12)
        paragraphs = [prose.paragraph() for _ in range(4)]
        if number % 400 == 200:
            paragraphs[1] += f" A {RARE_WORD}."
        comments = [
            written([prose.paragraph(2)], date + timedelta(minutes=10 * (place + 1)))
            for place in range(10 if number % 5 == 4 else 0)
        ]
        return {**written(paragraphs, date), "title": prose.title(), "comments": comments}

    return [post(number) for number in range(posts)]


def write_wordpress_export(posts: list[BlogPost], file: Path) -> None:
    namespaces = {
        "xmlns:wp": "http://wordpress.org/export/1.2/",
        "xmlns:dc": "http://purl.org/dc/elements/1.1/",
        "xmlns:content": "http://purl.org/rss/1.0/modules/content/",
    }
    root = Element("rss", namespaces, version="2.0")
    channel = _add(root, "channel", {"link": "https://blog.invalid", "wp:wxr_version": "1.2"})
    for number, post in enumerate(posts, start=1):
        fields = {
            "title": post["title"],
            "dc:creator": post["author"],
            "content:encoded": post["html"],
            "wp:post_id": str(number),
            "wp:post_date_gmt": post["date"],
            "wp:post_type": "post",
            "wp:status": "publish",
        }
        item = _add(channel, "item", fields)
        for place, comment in enumerate(post["comments"], start=1):
            fields = {
                "wp:comment_id": str(100 * number + place),
                "wp:comment_author": comment["author"],
                "wp:comment_content": comment["html"],
                "wp:comment_date_gmt": comment["date"],
            }
            _add(item, "wp:comment", fields)
    ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def _add(parent: Element, tag: str, fields: dict[str, str]) -> Element:
    element = SubElement(parent, tag)
    for name, text in fields.items():
        SubElement(element, name).text = text
    return element
