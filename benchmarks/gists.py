"""Score the summary's gists against paragraphs that leaders wrote themselves.

    pip install -e '.[benchmarks]'
    python -m benchmarks.gists FOLDER [--show]

FOLDER holds one JSON file a week, in the format that docs/summary.md describes.
"""

import argparse
import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from typing import Any

from rouge_score.rouge_scorer import RougeScorer

from posts.summary.drafting import commentaries, gists, sentences
from posts.summary.drafting.prose import Cited, Commentary

SCORER = RougeScorer(["rouge2"], use_stemmer=True)


def score(gist: str, paragraph: str, title: str) -> float:
    """ROUGE-2 F1 of the first 80 words, with the paper's title taken out of both sides."""
    gist = " ".join(gist.split()[: gists.MAX_WORDS])
    texts = (re.sub(re.escape(title), " ", text, flags=re.I) for text in (paragraph, gist))
    return float(SCORER.score(*texts)["rouge2"].fmeasure)


def write_ups(week: dict[str, Any], title: str) -> Iterator[Commentary]:
    """The commentaries on a paper, under any spelling that its leader would accept as the same."""
    claimed = {claim["paper"]["title"]: claim["paper"] for claim in week["claims"]}
    for number, post in enumerate(week["posts"]):
        spelling = post.get("related_paper") or ""
        is_same = SequenceMatcher(None, spelling.lower(), title.lower()).ratio() > 0.9
        if post["kind"] == "commentary" and is_same:
            paper = cited(claimed.get(spelling, {"title": spelling}))
            yield Commentary(number, post["author"], post["text"], paper)


def cited(paper: dict[str, Any]) -> Cited:
    return Cited(paper["title"], paper.get("authors") or "", paper.get("venue") or "")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score gists against leaders' own paragraphs.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print each gist")
    options = parser.parse_args()
    rows = []
    for path in sorted(options.folder.glob("*.json")):
        week = json.loads(path.read_bytes())
        focus_papers = [cited(week["focus_paper"])]
        for title, paragraph in (week.get("leader_paragraph_by_paper") or {}).items():
            posts = list(write_ups(week, title))
            chosen = gists.gist([commentaries.read(post, focus_papers) for post in posts])
            gist = sentences.join([sentence.text for sentence in chosen])
            opening = " ".join(post.text for post in posts)
            rows.append((score(gist, paragraph, title), score(opening, paragraph, title)))
            print(f"{rows[-1][0]:.3f}  {path.stem}  {title}")
            if options.show:
                print(f"       {gist}\n")
    if not rows:
        parser.error(f"no week in {options.folder} has a leader's paragraph to score against")
    ours, openings = map(mean, zip(*rows, strict=True))
    print(f"ROUGE-2 over {len(rows)} paragraphs: {ours:.3f} (the first 80 words: {openings:.3f})")


if __name__ == "__main__":
    main()
