"""Choosing members' own sentences for a summary. Text in, quotations out: no models, no network.

`sentences` splits Markdown, `framing` drops what says nothing, `commentaries` sorts the rest by
paper, and `gists` and `remarks` choose among them.
"""
