import re
from html import escape, unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posts.archive.blogs.conversion.markdown import to_markdown
from posts.archive.blogs.sources.shortcodes import expand
from readinggroup.markup import plain_text, render

FROM_ANY_BLOG = [
    ("One<br />two<br /><br />&nbsp;<br>Three", "One  \ntwo\n\nThree"),
    ("<div>One</div><div><br></div><div>Two<br></div>", "One\n\nTwo"),
    ("A line\nwrapped<p>unclosed<p>again", "A line wrapped\n\nunclosed\n\nagain"),
    ('<span style="font-weight: bold;">Focus: </span>it', "**Focus:** it"),
    ('<b style="font-weight:normal"><span style="font-style:italic">it</span></b>', "*it*"),
    ("<b>one<br><br>two</b><b> three</b>", "**one**\n\n**two three**"),
    ("the <i>n</i>th and <strong><b>k</b></strong>-means", "the nth and **k**-means"),
    ("<ul><li>a<ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
    (
        "<h2>Aims</h2>said<blockquote>so<br><br>it is</blockquote>",
        "## Aims\n\nsaid\n\n> so\n>\n> it is",
    ),
    ('<a href="/a b_(c)">the [1] paper</a>', "[the [1] paper](https://lab.example/a%20b_(c))"),
    ('<a href="http://x.example/a_b_">http://x.example/a_b_</a>', "<http://x.example/a_b_>"),
    ('<a href="javascript:go()">go</a><script>go()</script><style>p{}</style>', "go"),
    ('<iframe src="//video.example/e/1"></iframe>', "<https://video.example/e/1>"),
    (
        '<table><tr><td><a href="big.png"><img src="small.png"></a><tr><td>Figure 1</table>',
        "![Image](https://lab.example/2011/big.png)\n\nFigure 1",
    ),
    (
        "<table><tr><td>a|b<td>$P(a|b)$<tr><td>1<td>2</table>",
        "| a\\|b | $P(a|b)$ |\n| --- | --- |\n| 1 | 2 |",
    ),
    ('<pre class="brush: python">a_ = 1<br>  b *= 2</pre>', "```python\na_ = 1\n  b *= 2\n```"),
    ("<tt>$a_b$ &lt; *c</tt>", "`$a_b$ < *c`"),
    ("x<sup>2</sup>, w<sub>ij</sub>, 4<sup>th</sup>", "x², w\\(_{ij}\\), 4th"),
    ("the <unk> token, snake_case, 2 * 3", "the <unk> token, snake_case, 2 * 3"),
    (r"$\hat{p}_{old}$ and $a_*<b$, $c>d^*$", r"$\hat{p}_{old}$ and $a_*<b$, $c>d^*$"),
    (r"\[<br>a &amp;= <span>b_</span>{1} \\<br>c\]", r"\[ a &= b_{1} \\ c\]"),
    ('<script type="math/tex; mode=display">a<b</script>', "$$a<b$$"),
    ('<img src="https://s0.wp.example/latex.php?latex=a%2Bb+c&bg=fff">', "$a+b c$"),
    (r'<img src="http://latex.codecogs.com/gif.latex?\inline&space;x_i+1">', "$x_i+1$"),
    (
        '<math><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></math>',
        "$x_1$",
    ),
    (
        '<span class="katex"><math><annotation encoding="application/x-tex">x_1</annotation></math>'
        '<span class="katex-html"><span>x1</span></span></span>',
        "$x_1$",
    ),
    ('<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>', "$x^2$"),
    ('<span class="MathJax">x2</span> with no source', "x2 with no source"),
    ("if a<b and b>c, or $a<p x>1$<p >So", "if a<b and b>c, or $a<p x>1$\n\nSo"),
    ("<ol><li>a</li><ol><li>b</li></ol><li>c</li></ol>", "1. a\n   1. b\n2. c"),
    (
        '<table><tr><td rowspan="2">a<td>b<tr><td>c</table>',
        "| a | b |\n| --- | --- |\n|  | c |",
    ),
    ('<h3> </h3><a href="www.x.example/a">it</a>', "[it](https://www.x.example/a)"),
    ('<script src="https://gist.github.com/a/1.js"></script>', "https://gist.github.com/a/1"),
]
FROM_WORDPRESS = [
    ("One<!--more-->Two", "One  \nTwo"),
    ('[caption id="a"]Loss\nby epoch[/caption]', "Loss  \nby epoch"),
    ('[vc_row][vc_column_text css="a"]Hello[/vc_column_text][/vc_row]', "Hello"),
    ('<div class="wp-block-katex-display-block"><pre>a &lt; b</pre></div>', "$$a < b$$"),
    ("One\ntwo\n\nThree<!--more-->\n<ul>\n<li>a</li>\n</ul>", "One  \ntwo\n\nThree\n\n- a"),
    ("<!-- wp:paragraph -->\n<p>One\ntwo</p>\n<!-- /wp:paragraph -->", "One two"),
    ("$latex a<b_1 &s=2&bg=fff$ and [latex]x_*[/latex]", "$a<b_1$ and $x_*$"),
    ('[code language="r"]\nx <- 1\n\ny\n[/code]', "```r\nx <- 1\n\ny\n```"),
    ("<pre>$latex a$\n\nb</pre>", "```\n$latex a$\n\nb\n```"),
    (
        '[caption id="a"]<img src="http://x.example/a.png" alt="Plot"> Loss[/caption]',
        "![Plot](http://x.example/a.png) Loss",
    ),
    ("[youtube=http://video.example/v?a=1] [sic]", "http://video.example/v?a=1 [sic]"),
]


@pytest.mark.parametrize(("html", "markdown"), FROM_ANY_BLOG)
def test_html_becomes_clean_markdown(html, markdown):
    assert to_markdown(html, url="https://lab.example/2011/post.html") == markdown


@pytest.mark.parametrize(("stored", "markdown"), FROM_WORDPRESS)
def test_wordpress_text_becomes_what_its_readers_saw(stored, markdown):
    assert to_markdown(expand(stored)) == markdown


@pytest.mark.parametrize("depth", [2000, 30_000])
def test_absurd_nesting_keeps_the_words(depth):
    assert to_markdown("<div>" * depth + "deep &amp; dark") == "deep & dark"


def test_formulas_reach_the_page_whole():
    html = render(to_markdown(r"So <b>$a_i^* &lt; b_j^*$</b> costs $3 or $8.<br>\(\{x\}\)"))
    formulas = re.findall(r'class="math">([^<]*)', html)
    assert list(map(unescape, formulas)) == ["a_i^* < b_j^*", r"\{x\}"]


@given(st.lists(st.sampled_from([*"ab *_`#>~[]<&", "\\*", "&lt;", "](", "~~", "**"]), max_size=12))
def test_text_that_looks_like_markdown_is_shown_as_it_was(signs):
    text = " ".join(f"a{''.join(signs)}".split())
    assert plain_text(render(to_markdown(escape(text)))) == text
